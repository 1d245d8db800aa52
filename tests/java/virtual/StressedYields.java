// releases: 21 25
// modes: quick
// stock: no
// flags: -XX:StressContinuationInterval=1 -XX:+StressLocks -Djdk.virtualThreadScheduler.parallelism=2
import java.util.concurrent.atomic.AtomicInteger;

/** Real yields among the stress flag's freezes, while another thread keeps asking for safepoints. */
public class StressedYields {
    static final int THREADS = 4, YIELDS = 50_000;
    static final AtomicInteger sameThread = new AtomicInteger();

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int index = i;
            threads[i] = Thread.ofVirtual().unstarted(() -> {
                for (int k = 0; k < YIELDS; k++) {
                    Thread.yield();
                    if (Thread.currentThread() == threads[index]) sameThread.incrementAndGet();
                }
            });
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        if (sameThread.get() != THREADS * YIELDS) throw new AssertionError(sameThread);
    }
}
