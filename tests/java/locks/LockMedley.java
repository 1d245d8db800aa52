// Threads nest, hash, wait on and replace a few locks at random, and no update under a lock is lost.
// flags: -XX:+UseBiasedLocking -XX:BiasedLockingBulkRebiasThreshold=200 -XX:BiasedLockingBulkRevokeThreshold=2000
// flags: -XX:-UseBiasedLocking
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class LockMedley {
    static final class Cell {
        final AtomicInteger expected = new AtomicInteger();
        int count, hash;
    }

    static final AtomicReferenceArray<Cell> CELLS = new AtomicReferenceArray<>(4);
    static final AtomicInteger FAULTS = new AtomicInteger();

    static void update(Cell cell, Random random) {
        int count = cell.count;
        if (random.nextInt(64) == 0) Thread.yield();
        cell.count = count + 1;
        if (cell.expected.incrementAndGet() != count + 1 || !Thread.holdsLock(cell)) FAULTS.incrementAndGet();
    }

    static void checkHash(Cell cell) {
        if (cell.hash == 0) cell.hash = cell.hashCode();
        if (cell.hash != cell.hashCode()) FAULTS.incrementAndGet();
    }

    /** Locks are first taken in the order of their places, and only an outermost one is waited on. */
    static void visit(int place, Cell outer, Random random) throws InterruptedException {
        Cell cell = CELLS.get(place);
        synchronized (cell) {
            update(cell, random);
            switch (random.nextInt(12)) {
                case 0 -> CELLS.set(place, new Cell());
                case 1 -> checkHash(cell);
                case 2 -> cell.notifyAll();
                case 3 -> {
                    if (outer == null && random.nextInt(32) == 0) cell.wait(1);
                }
                case 4, 5, 6 -> {
                    synchronized (outer == null ? cell : outer) {
                        update(cell, random);
                    }
                }
                default -> {
                    if (place + 1 < CELLS.length()) visit(place + 1, cell, random);
                }
            }
            update(cell, random);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < CELLS.length(); i++) CELLS.set(i, new Cell());
        AtomicInteger visits = new AtomicInteger();
        Thread[] threads = new Thread[5];
        for (int i = 0; i < threads.length; i++) {
            Random random = new Random(i);
            (threads[i] = new Thread(() -> {
                try {
                    for (int n = Integer.getInteger("visits", 3000); n > 0; n--, visits.incrementAndGet())
                        visit(random.nextInt(CELLS.length()), null, random);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            })).start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(visits + " visits, " + FAULTS + " faults");
    }
}
