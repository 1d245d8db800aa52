// The locks that compiled code leaves out, or keeps off the lock stack, still behave as held.
// modes: quick compiled
// stock: no
// flags: -XX:+UseBiasedLocking
// flags: -XX:-UseBiasedLocking
public class CompiledHolds {
    static final Object BETWEEN = new Object();

    int count;
    final int[] table = new int[4];

    synchronized void increment() { count++; }

    synchronized int inner(int index) throws InterruptedException {
        if (index == 3) wait(1);
        return table[index] + (Thread.holdsLock(this) ? 1 : 0);
    }

    synchronized int outer(int index) throws InterruptedException {
        synchronized (BETWEEN) {
            try {
                return inner(index);
            } catch (ArrayIndexOutOfBoundsException e) {
                return Thread.holdsLock(this) ? 1 : 0;
            }
        }
    }

    synchronized void descend(int depth) {
        if (depth > 0) new CompiledHolds().descend(depth - 1);
        else Thread.yield();
        escaped = this;
    }

    static Object escaped;

    static void check(boolean holds, String claim) {
        if (!holds) throw new AssertionError(claim);
    }

    static void inNewThread(Runnable work) throws InterruptedException {
        Thread thread = new Thread(work);
        thread.setUncaughtExceptionHandler((unused, e) -> {
            e.printStackTrace();
            System.exit(1);
        });
        thread.start();
        thread.join();
    }

    /** Entering a lightweight lock again with another in between would inflate it. */
    static void reentryIsLeftOutAndRestored() throws InterruptedException {
        for (int index : new int[] {4, 3, 4, 3}) {
            CompiledHolds warm = new CompiledHolds(), hashed = new CompiledHolds();
            for (int i = 0; i < 2000; i++) warm.outer(0);
            hashed.hashCode();
            hashed.outer(0);
            check(Marks.state(hashed).equals("unlocked"), "the inner lock is left out");
            for (CompiledHolds object : new CompiledHolds[] {index == 4 ? hashed : warm, warm, hashed}) {
                check(object.outer(index) == 1, "it is held inside");
                check(!Thread.holdsLock(object), "it is free afterwards");
                inNewThread(object::increment);
            }
        }
    }

    static void firstLockOfAThreadIsTaken() throws InterruptedException {
        for (int i = 0; i < 2000; i++) new CompiledHolds().increment();
        Thread[] threads = new Thread[8]; /* all at once, so that some have an id that none had before */
        CompiledHolds[] objects = new CompiledHolds[threads.length];
        for (int i = 0; i < threads.length; i++) {
            CompiledHolds object = objects[i] = new CompiledHolds();
            (threads[i] = new Thread(() -> {
                object.increment();
                java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
            })).start();
        }
        for (Thread thread : threads) thread.join();
        for (Object object : objects) check(!Marks.state(object).equals("fresh"), "the mark shows a lock");
    }

    static void stackGrowsUnderCompiledFrames() throws InterruptedException {
        for (int i = 0; i < 500; i++) new CompiledHolds().descend(2);
        inNewThread(() -> {
            new CompiledHolds().descend(1000);
            check(!Thread.holdsLock(escaped), "all are given up");
        });
    }

    static void biasIsRevokedFromARunningLoop() throws InterruptedException {
        for (int round = 0; round < 10; round++) {
            CompiledHolds object = new CompiledHolds();
            Runnable work = () -> {
                for (int i = 0; i < 100_000; i++) object.increment();
            };
            object.increment();
            Thread other = new Thread(work);
            other.start();
            work.run();
            other.join();
            check(object.count == 200_001, "no update is lost");
        }
    }

    public static void main(String[] args) throws InterruptedException {
        firstLockOfAThreadIsTaken();
        reentryIsLeftOutAndRestored();
        stackGrowsUnderCompiledFrames();
        biasIsRevokedFromARunningLoop();
    }
}
