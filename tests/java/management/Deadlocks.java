import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/** ThreadMXBean finds a cycle of monitors and one through a ReentrantLock, and tells who holds what. */
public class Deadlocks {
    static final Phaser allHoldTheirFirst = new Phaser(4);

    static void holding(Object lock, Runnable action) {
        if (lock instanceof ReentrantLock reentrant) {
            reentrant.lock();
            action.run();
        } else {
            synchronized (lock) {
                action.run();
            }
        }
    }

    static void start(String name, Object first, Object second) {
        Thread thread = new Thread(() -> holding(first, () -> {
            allHoldTheirFirst.arriveAndAwaitAdvance();
            holding(second, () -> {});
        }), name);
        thread.setDaemon(true);
        thread.start();
    }

    static int count(long[] ids) {
        return ids == null ? 0 : ids.length;
    }

    public static void main(String[] args) throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        System.out.println("at first " + count(threads.findDeadlockedThreads()));
        Object left = new StringBuilder();
        Object right = new int[0];
        Object monitor = new Object();
        Object reentrant = new ReentrantLock();
        start("a", left, right);
        start("b", right, left);
        start("c", monitor, reentrant);
        start("d", reentrant, monitor);
        while (count(threads.findDeadlockedThreads()) < 4
                || Arrays.stream(threads.getThreadInfo(threads.findDeadlockedThreads()))
                        .filter(info -> info.getThreadState() == Thread.State.BLOCKED).count() < 3) {
            Thread.sleep(10);
        }
        System.out.println("on monitors alone " + count(threads.findMonitorDeadlockedThreads()));

        long[] ids = threads.findDeadlockedThreads();
        Arrays.sort(ids);
        for (ThreadInfo info : threads.getThreadInfo(ids, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName());
            for (var held : info.getLockedMonitors()) {
                System.out.println("  monitor " + held.getClassName() + " in " + held.getLockedStackFrame().getMethodName());
            }
            for (var held : info.getLockedSynchronizers()) {
                System.out.println("  synchronizer " + held.getClassName());
            }
        }
    }
}
