// releases: 21 25
// modes: interpreted compiled
// slow: quick stressed
// Catches monitors that belong to the carrier in place of its virtual thread: lost exclusion, a bias that lets a
// second virtual thread in, and lost notifications. It holds whether or not a monitor pins its thread.
// flags: -Djdk.virtualThreadScheduler.parallelism=1
// flags: -Djdk.virtualThreadScheduler.parallelism=4
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

public class SharedCarriers {
    static final class Counter {
        long value;

        synchronized void add(int step) {
            long seen = value;
            if (step % 64 == 0) Thread.yield();
            if (step % 2048 == 1) LockSupport.parkNanos(10_000);
            synchronized (this) { value = seen + 1; }
        }
    }

    static final class Slot {
        int item;

        synchronized void put(int value) throws InterruptedException {
            while (item != 0) wait();
            item = value;
            notifyAll();
        }

        synchronized int take(int timeout) throws InterruptedException {
            while (item == 0) wait(timeout);
            int value = item;
            item = 0;
            notifyAll();
            return value;
        }
    }

    static <T> FutureTask<T> start(boolean virtual, Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(task);
        return task;
    }

    static long sum(List<FutureTask<Long>> tasks) throws Exception {
        long sum = 0;
        for (FutureTask<Long> task : tasks) sum += task.get();
        return sum;
    }

    /** Each counter is fresh when the first thread meets it. */
    static String counters(int platformThreads) throws Exception {
        Counter[] counters = new Counter[50];
        java.util.Arrays.setAll(counters, i -> new Counter());
        List<FutureTask<Long>> tasks = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            tasks.add(start(i >= platformThreads, () -> {
                long stray = 0;
                for (int step = 0; step < 2_000; step++) {
                    Counter counter = counters[step / 40];
                    counter.add(step);
                    if (step % 100 == 0) Thread.yield();
                    if (Thread.holdsLock(counter)) stray++;
                }
                return stray;
            }));
        }
        return sum(tasks) + " stray holds, " + java.util.Arrays.stream(counters).filter(c -> c.value == 800).count()
                + " right";
    }

    static long handOver() throws Exception {
        Slot slot = new Slot();
        List<FutureTask<Long>> tasks = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            int timeout = i % 2;
            start(i != 0, () -> {
                for (int n = 1; n <= 100; n++) slot.put(n * n);
                return null;
            });
            tasks.add(start(i != 1, () -> {
                long sum = 0;
                for (int n = 0; n < 100; n++) sum += slot.take(timeout);
                return sum;
            }));
        }
        return sum(tasks);
    }

    public static void main(String[] args) throws Exception {
        System.out.println("virtual only: " + counters(0));
        System.out.println("mixed: " + counters(3));
        System.out.println("handed over " + handOver());

        Object lock = new Object();
        CountDownLatch entered = new CountDownLatch(1);
        int[] hash = new int[1];
        Thread waiter = Thread.startVirtualThread(() -> {
            synchronized (lock) {
                synchronized (lock) {
                    entered.countDown();
                    try {
                        while (hash[0] == 0) lock.wait();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                }
                System.out.println("still held " + Thread.holdsLock(lock) + ", same hash "
                        + (hash[0] == (lock.hashCode() | 1)));
            }
        });
        entered.await();
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        System.gc();
        synchronized (lock) {
            hash[0] = lock.hashCode() | 1;
            lock.notify();
            while (waiter.getState() != Thread.State.BLOCKED) Thread.yield();
            System.out.println("notified: " + waiter.getState());
        }
        waiter.join();
        System.out.println(start(true, () -> {
            try {
                lock.notify();
                return "notified without the lock";
            } catch (IllegalMonitorStateException e) {
                return e.getClass().getSimpleName();
            }
        }).get());
    }
}
