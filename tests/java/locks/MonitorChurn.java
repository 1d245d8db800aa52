// Catches inflated monitors that are never reclaimed, or that keep their objects alive. Millions of objects are
// inflated and dropped; after the first million the process must come to stop growing.
// flags: -Xms48m -Xmx48m -XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0
// flags: -Xms48m -Xmx48m -XX:-UseBiasedLocking
// timeout: 300
// modes: default interpreted quick compiled
// slow: interpreted compiled
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

public class MonitorChurn {
    static final List<WeakReference<Object>> sampled = new ArrayList<>();
    static final List<int[]> kept = new ArrayList<>();

    static long residentMegabytes() throws Exception {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(l -> l.startsWith("VmRSS")).findAny().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
    }

    /** Hashing a locked object inflates it in most designs, and waiting on it does in the rest. */
    static void inflate(int count, boolean sample) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            int[] object = new int[4];
            synchronized (object) {
                object[0] = object.hashCode();
                if (i % 5000 == 0) object.wait(1);
            }
            if (sample && i % 1000 == 0) sampled.add(new WeakReference<>(object));
            if (sample && i % 10_000 == 0) kept.add(object);
        }
    }

    /** Inflates half a million objects, and tells how far the process grew meanwhile. */
    static long round(boolean sample) throws Exception {
        long before = residentMegabytes();
        for (int batch = 0; batch < 4; batch++) {
            inflate(125_000, sample);
            System.gc();
            Thread.sleep(80);
        }
        return residentMegabytes() - before;
    }

    public static void main(String[] args) throws Exception {
        round(true);
        round(true);
        int steady = 0; // reclaiming may lag behind for a while, but a leak grows in every round
        for (int i = 0; i < 12 && steady < 2; i++) {
            long growth = round(false);
            System.err.println("grew by " + growth + " MB");
            if (growth < 6) steady++;
        }
        System.out.println("rounds without growth " + steady);
        System.out.println("alive " + sampled.stream().filter(r -> r.get() != null).count() + " of " + sampled.size());
        int intact = 0;
        for (int[] object : kept) {
            synchronized (object) { if (object[0] == object.hashCode()) intact++; }
        }
        System.out.println("hashes intact " + intact);
    }
}
