// Catches fixed-size thread tables, allocation buffers too large to give one to every thread, safepoints that
// do not scale, and stacks that are not released. 2,000 threads live at once, then 6,000 more come and go.
// flags: -Xmx64m -Xss256k
// timeout: 300
// modes: default
// slow: interpreted
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

public class ManyThreads {
    static final int THREADS = 2000;
    static final AtomicLong total = new AtomicLong();
    static final CountDownLatch ready = new CountDownLatch(THREADS), release = new CountDownLatch(1);

    static void work(int id) {
        int[] onlyOnThisStack = new int[100];
        Arrays.fill(onlyOnThisStack, id);
        ready.countDown();
        try {
            if (id % 2 == 0) release.await(); else Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            total.addAndGet(1L << 40);
        }
        total.addAndGet(Arrays.stream(onlyOnThisStack).sum());
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int id = i;
            threads[i] = new Thread(() -> work(id), "worker");
            threads[i].start();
        }
        ready.await();
        for (int i = 0; i < 3; i++) System.gc();
        long working = Thread.getAllStackTraces().values().stream()
                .filter(trace -> Arrays.stream(trace).anyMatch(f -> f.getMethodName().equals("work"))).count();
        System.out.println("stacks showing work(): " + working);
        release.countDown();
        for (int i = 1; i < THREADS; i += 2) threads[i].interrupt();
        for (Thread thread : threads) thread.join();
        System.out.println("total " + total + " alive " + Arrays.stream(threads).filter(Thread::isAlive).count());

        for (int batch = 0; batch < 120; batch++) {
            for (int i = 0; i < 50; i++) {
                int size = batch * 50 + i;
                threads[i] = new Thread(() -> total.addAndGet(new byte[size].length));
                threads[i].start();
            }
            for (int i = 0; i < 50; i++) threads[i].join();
        }
        System.out.println("total " + total);
    }
}
