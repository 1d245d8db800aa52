// Compiled code makes an object that will never be biased unlocked, so that its first lock is taken in line.
// modes: quick compiled
// stock: no
// flags: -XX:-UseBiasedLocking -Dstate=unlocked
// flags: -XX:+UseBiasedLocking -Dstate=fresh
public class BornUnlocked {
    static int count;
    static Object latest;

    static void make() { latest = new BornUnlocked(); }

    public static void main(String[] args) {
        for (int i = 0; i < 5000; i++) {
            make();
            synchronized (latest) {
                count++;
            }
        }
        make();
        String state = Marks.state(latest);
        if (!state.equals(System.getProperty("state"))) throw new AssertionError(state);
        int hash = latest.hashCode();
        synchronized (latest) {
            if (hash == 0 || latest.hashCode() != hash || count != 5000) throw new AssertionError();
        }
    }
}
