/** Gives each family of counters something to count. */
public class Busy {
    static volatile Object kept, sink;

    public static void main(String[] args) throws Exception {
        System.gc();
        Object lock = new Object();
        Thread blocked = new Thread(() -> {
            synchronized (lock) {
                kept = new byte[100][100];
            }
        });
        synchronized (lock) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) {
                Thread.sleep(1);
            }
        }
        blocked.join();
        for (int i = 0; i < 200_000; i++) {
            sink = new byte[100];
        }
    }
}
