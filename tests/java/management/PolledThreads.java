// modes: default stressed
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;

/** Reports on threads that are starting, contending, waiting and ending are of the thread that was asked about. */
public class PolledThreads {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
    static final Object LOCK = new Object();

    static void contend() {
        for (int i = 0; i < 20; i++) {
            synchronized (LOCK) {
                LOCK.notifyAll();
                try {
                    LOCK.wait(i % 10 == 0 ? 1 : 0, 1);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        }
    }

    static void check(Thread thread, ThreadInfo info) {
        if (info == null) {
            return;
        }
        boolean waits = info.getThreadState() == Thread.State.BLOCKED || info.getThreadState() == Thread.State.TIMED_WAITING;
        if (info.getThreadId() != thread.getId() || waits && info.getLockInfo() == null || info.getWaitedTime() < 0) {
            throw new AssertionError(info);
        }
    }

    public static void main(String[] args) {
        BEAN.setThreadContentionMonitoringEnabled(true);
        Thread[] threads = new Thread[3];
        int started = 0;
        for (int round = 0; started < 60; round++) {
            int slot = round % threads.length;
            if (threads[slot] == null || !threads[slot].isAlive()) {
                threads[slot] = new Thread(PolledThreads::contend);
                threads[slot].start();
                started++;
            }
            Thread thread = threads[slot];
            check(thread, BEAN.getThreadInfo(thread.getId(), round % 2 * 8));
            thread.getStackTrace();
        }
        System.out.println(started + " threads polled");
    }
}
