// Catches lock states that forget their owner or their depth: recursion beyond any small counter, hashing and
// waiting in mid-recursion, exceptions leaving synchronized code, and monitor calls by a thread that is no owner.
// flags: -XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0
// flags: -XX:-UseBiasedLocking
// timeout: 300
// modes: default interpreted quick compiled
// slow: interpreted compiled
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

public class MonitorRules {
    interface Action {
        void on(Object lock) throws Exception;
    }

    static <T> T elsewhere(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(null, task, "other", 64 << 20).start();
        return task.get();
    }

    /** Counts the levels at which the lock is still held on the way out. */
    static int nest(Object lock, int depth, Action innermost) throws Exception {
        synchronized (lock) {
            int below = 0;
            if (depth == 1) innermost.on(lock); else below = nest(lock, depth - 1, innermost);
            return below + (depth % 1000 > 300 || Thread.holdsLock(lock) ? 1 : 0);
        }
    }

    static void yieldToNotifier(Object lock) throws InterruptedException {
        boolean[] done = {false};
        new Thread(() -> {
            synchronized (lock) {
                done[0] = true;
                lock.notify();
            }
        }).start();
        while (!done[0]) lock.wait();
    }

    static String refusals(Object lock) throws Exception {
        int refused = 0;
        for (Action action : new Action[] {Object::notify, Object::notifyAll, o -> o.wait(1)}) {
            try {
                action.on(lock);
            } catch (IllegalMonitorStateException e) {
                refused++;
            }
        }
        return "refused " + refused + " held " + Thread.holdsLock(lock);
    }

    synchronized int risky(Object inner, int[] values, int i) {
        synchronized (inner) { return values[i % 11] / (i % 7); }
    }

    public static void main(String[] args) throws Exception {
        Action[] innermost = {o -> {}, Object::hashCode, o -> System.gc(), MonitorRules::yieldToNotifier};
        for (int depth : new int[] {1, 2, 9, 129, 257, 70_000}) {
            StringBuilder line = new StringBuilder("depth " + depth + ":");
            for (Action action : innermost) {
                Object lock = new Object();
                line.append(' ').append(elsewhere(() -> nest(lock, depth, action) + "/" + Thread.holdsLock(lock)));
                synchronized (lock) { line.append(';'); }
            }
            System.out.println(line);
        }

        System.out.println("never locked: " + refusals(new Object()));
        for (Action action : innermost) {
            Object lock = new StringBuilder();
            nest(lock, 2, action);
            System.out.println("released: " + refusals(lock));
            synchronized (lock) {
                System.out.println("another's: " + elsewhere(() -> refusals(lock)) + ", own: " + refusals(lock));
            }
        }

        MonitorRules outer = new MonitorRules();
        Object inner = new Object();
        int[] values = {9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
        long sum = 0, thrown = 0, leaked = 0;
        for (int i = 0; i < 200_000; i++) {
            try {
                sum += outer.risky(i % 13 == 0 ? null : inner, values, i);
            } catch (NullPointerException | ArithmeticException | ArrayIndexOutOfBoundsException e) {
                thrown++;
                if (Thread.holdsLock(outer) || Thread.holdsLock(inner)) leaked++;
            }
        }
        System.out.println("sum " + sum + " thrown " + thrown + " leaked " + leaked + ", then "
                + elsewhere(() -> outer.risky(inner, values, 1)));
    }
}
