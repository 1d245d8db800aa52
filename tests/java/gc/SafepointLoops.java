// Catches loops that never poll for a safepoint. Daemon threads run call-free loops that would last for hours,
// and the main thread must still be able to collect, sample their stacks, and exit.
// flags: -Xmx32m -XX:+UseG1GC
// modes: default
// slow: interpreted compiled
// timeout: 120
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntToLongFunction;

public class SafepointLoops {
    static long counted(int n) {
        long x = 1;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) x = (x ^ x >>> 7) * 31 + j;
        }
        return x;
    }

    static long overArray(int n) {
        int[] cells = new int[64];
        for (long i = 0; i < (long) n * n; i++) {
            for (int j = 1; j < cells.length; j++) cells[j] += cells[j - 1] ^ j;
        }
        return cells[63];
    }

    static long empty(int n) {
        if (n == Integer.MAX_VALUE) while (true) { }
        return n;
    }

    static void spin(String name, IntToLongFunction loop) throws InterruptedException {
        long warm = 0;
        for (int i = 0; i < 20_000; i++) warm += loop.applyAsLong(i % 8);
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            started.countDown();
            System.out.println(loop.applyAsLong(Integer.MAX_VALUE));
        });
        thread.setDaemon(true);
        thread.start();
        started.await();
        int collected = 0;
        for (int i = 0; i < 8; i++) {
            Thread.sleep(40);
            WeakReference<Object> probe = new WeakReference<>(new Object());
            System.gc();
            if (probe.get() == null) collected++;
        }
        while (Arrays.stream(thread.getStackTrace()).noneMatch(f -> f.getMethodName().equals(name))) Thread.sleep(5);
        System.out.println(name + " " + warm + " collections " + collected + " " + thread.getState());
    }

    public static void main(String[] args) throws Exception {
        spin("counted", SafepointLoops::counted);
        spin("overArray", SafepointLoops::overArray);
        spin("empty", SafepointLoops::empty);
    }
}
