/** Threads that share a fixed amount of work, most of it under one lock. */
public final class Contention {
    private final long[] bins = new long[8];

    private synchronized void record(int sample) { bins[sample >>> 29] += sample & 255; }

    private void work(int seed, int count) {
        for (int i = 0; i < count; i++) {
            seed = seed * 1_103_515_245 + 12_345;
            record(seed);
            if ((seed & 0xff00) == 0) seed ^= Integer.toString(i).hashCode();
        }
    }

    public static String run(int threadCount, int size) throws InterruptedException {
        Contention shared = new Contention();
        Thread[] threads = new Thread[threadCount];
        for (int i = 0; i < threadCount; i++) {
            int seed = i;
            (threads[i] = new Thread(() -> shared.work(seed, size / threadCount))).start();
        }
        for (Thread thread : threads) thread.join();
        return java.util.Arrays.toString(shared.bins);
    }
}
