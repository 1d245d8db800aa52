import java.lang.management.ManagementFactory;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;

public class QuietStacks {
    static final int THREADS = 10, DEPTH = 2000, ROUNDS = 4;

    static class Shape {
        int sides() { return 3; }
    }

    static class Square extends Shape {
        @Override int sides() { return 4; }
    }

    static final CyclicBarrier barrier = new CyclicBarrier(THREADS + 1);
    static Shape shape = new Shape();
    static Object garbage;

    static int descend(int depth, int waits) throws Exception {
        int[] mine = {depth};
        if (depth == 0) {
            for (int i = 0; i < waits; i++) barrier.await();
            return 0;
        }
        return descend(depth - 1, waits) + shape.sides() + mine[0] - depth;
    }

    static void pause() {
        var young = ManagementFactory.getGarbageCollectorMXBeans().get(0);
        for (long count = young.getCollectionCount(); young.getCollectionCount() == count;) garbage = new byte[10_000];
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 500; i++) descend(10, 0);
        AtomicInteger sides = new AtomicInteger();
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            threads[i] = new Thread(null, () -> {
                try {
                    sides.addAndGet(descend(DEPTH, ROUNDS + 2));
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }, "deep", 4 << 20);
            threads[i].start();
        }
        barrier.await();
        pause();
        pause(); // Another thread may have run the first, and logs it after this one has resumed.
        System.out.println("settled");
        for (int round = 0; round < ROUNDS; round++) {
            barrier.await();
            pause();
        }
        System.gc();
        System.out.println("collected");
        shape = (Shape) Class.forName("QuietStacks$Square").getDeclaredConstructor().newInstance();
        System.out.println("invalidated");
        barrier.await();
        for (Thread thread : threads) thread.join();
        System.out.println("sides: " + sides);
    }
}
