// Catches lost wake-ups, a notification swallowed by a waiter that was interrupted, waits that end early or
// return without the lock, and wrong thread states.
// flags: -XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0
// flags: -XX:-UseBiasedLocking
// timeout: 300
// modes: default interpreted quick compiled
// slow: interpreted compiled
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

public class WaitNotify {
    static final class Worker extends FutureTask<Object> {
        final Thread thread = new Thread(this);

        Worker(Callable<Object> work) {
            super(work);
            thread.start();
        }

        Thread.State reach(Thread.State state) {
            while (thread.getState() != state && !isDone()) Thread.yield();
            return thread.getState();
        }
    }

    static final class Mailbox {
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

    static long mailbox() throws Exception {
        Mailbox box = new Mailbox();
        List<Worker> consumers = new ArrayList<>();
        for (int timeout : new int[] {0, 0, 1}) {
            consumers.add(new Worker(() -> {
                long sum = 0;
                for (int i = 0; i < 3000; i++) sum += box.take(timeout);
                return sum;
            }));
        }
        for (int i = 1; i <= 9000; i++) box.put(i * i);
        long sum = 0;
        for (Worker consumer : consumers) sum += (Long) consumer.get();
        return sum;
    }

    static String await(Object lock, long millis) {
        synchronized (lock) {
            try {
                lock.wait(millis);
                return "woken";
            } catch (InterruptedException | IllegalArgumentException e) {
                return e.getClass().getSimpleName() + " held " + Thread.holdsLock(lock) + " flag "
                        + Thread.interrupted();
            }
        }
    }

    /** One of two waiters is interrupted as one is notified: somebody must return normally. */
    static int notifyAgainstInterrupt() throws Exception {
        int delivered = 0;
        for (int i = 0; i < 150; i++) {
            Object lock = new Object();
            Worker first = new Worker(() -> await(lock, 0));
            first.reach(Thread.State.WAITING);
            Worker second = new Worker(() -> await(lock, 0));
            second.reach(Thread.State.WAITING);
            synchronized (lock) {
                if (i % 2 == 0) first.thread.interrupt();
                lock.notify();
                if (i % 2 == 1) first.thread.interrupt();
            }
            if (first.get().equals("woken") || second.get().equals("woken")) delivered++;
            second.thread.interrupt();
        }
        return delivered;
    }

    public static void main(String[] args) throws Exception {
        System.out.println("mailbox " + mailbox());
        System.out.println("notifications delivered " + notifyAgainstInterrupt());
        Object lock = new Object();
        System.out.println("negative: " + await(lock, -1));
        Thread.currentThread().interrupt();
        System.out.println("interrupted beforehand: " + await(lock, 0));
        long start = System.nanoTime();
        System.out.println("timeout: " + await(lock, 120) + " " + (System.nanoTime() - start >= 119_000_000));
        for (long millis : new long[] {0, 1L << 32, Long.MAX_VALUE}) {
            Worker waiter = new Worker(() -> await(lock, millis));
            waiter.reach(millis == 0 ? Thread.State.WAITING : Thread.State.TIMED_WAITING);
            Thread.sleep(30);
            System.out.print("wait(" + millis + ") " + waiter.thread.getState());
            synchronized (lock) {
                if (millis == 0) lock.notify(); else waiter.thread.interrupt();
                System.out.print(" " + waiter.reach(Thread.State.BLOCKED));
            }
            waiter.thread.join();
            System.out.println(" " + waiter.thread.getState() + " " + waiter.get());
        }
    }
}
