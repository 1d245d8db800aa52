// modes: interpreted quick
// kiln: -Xlog:safepoint:stderr
// stderr: owner is not known yet[\s\S]*"ThreadDump"[\s\S]*nothing more stops the world
// never: nothing more stops the world[\s\S]*"ThreadDump"
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Asking for one thread's stack, or for the states of many, stops no other thread. */
public class OneThread {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
    static final Object MONITOR = new Object();
    static final ReentrantLock ABANDONED = new ReentrantLock();
    static volatile boolean spins, isDone;

    static Thread start(String name, Thread.State state, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        while (thread.getState() != state) {
            Thread.yield();
        }
        return thread;
    }

    static void holdMonitor() {
        synchronized (MONITOR) {
            for (;;) {
                LockSupport.park();
            }
        }
    }

    static void spin() {
        while (!isDone) {
            spins = true;
        }
    }

    static String describe(ThreadInfo info) {
        return info == null ? "gone" : info.getThreadName() + " " + info.getThreadState() + " for " + info.getLockOwnerName();
    }

    static String ownFrame(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(frame -> frame.getClassName().equals("OneThread"))
                .map(StackTraceElement::getMethodName).findFirst().orElse("none");
    }

    static void countNotifiedAsBlocked() {
        Object lock = new Object();
        Thread waiter = start("waiter", Thread.State.WAITING, () -> {
            synchronized (lock) {
                try {
                    lock.wait();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        });
        synchronized (lock) {
            long before = BEAN.getThreadInfo(waiter.getId()).getBlockedCount();
            lock.notify();
            ThreadInfo info = BEAN.getThreadInfo(waiter.getId());
            System.out.println(describe(info) + ", blocked " + (info.getBlockedCount() - before) + " more time");
        }
    }

    public static void main(String[] args) {
        Thread ended = start("ended", Thread.State.TERMINATED, ABANDONED::lock);
        Thread holder = start("holder", Thread.State.WAITING, OneThread::holdMonitor);
        Thread blocked = start("blocked", Thread.State.BLOCKED, OneThread::holdMonitor);
        Thread parked = start("parked", Thread.State.WAITING, ABANDONED::lock);
        Thread spinner = start("spinner", Thread.State.RUNNABLE, OneThread::spin);
        while (!spins) {
            Thread.yield();
        }
        System.err.println("the monitor's owner is not known yet");
        System.out.println(describe(BEAN.getThreadInfo(blocked.getId())));
        System.err.println("nothing more stops the world");

        Thread[] threads = {ended, holder, blocked, parked, spinner, Thread.currentThread()};
        for (ThreadInfo info : BEAN.getThreadInfo(Arrays.stream(threads).mapToLong(Thread::getId).toArray())) {
            System.out.println(describe(info));
        }
        for (Thread thread : threads) {
            ThreadInfo info = BEAN.getThreadInfo(new long[] {thread.getId()}, true, false)[0];
            System.out.println(describe(info) + ", in " + ownFrame(thread.getStackTrace())
                    + ", timed " + (BEAN.getThreadCpuTime(thread.getId()) > 0)
                    + (info == null ? "" : ", in " + ownFrame(info.getStackTrace()) + ", holds " + info.getLockedMonitors().length));
        }
        isDone = true;
        countNotifiedAsBlocked();
    }
}
