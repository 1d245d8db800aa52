// A thread that is suspended while it is blocked or waiting lets others have the monitor, and takes it once resumed.
// The stock JVM hangs in the second case.
// releases: 17
// stock: no
@SuppressWarnings({"deprecation", "removal"})
public class SuspendAtMonitor {
    interface Task {
        void run() throws InterruptedException;
    }

    static final Object LOCK = new Object();
    static int passed;

    static Thread startUntil(Thread.State state, Task task) throws InterruptedException {
        Thread thread = new Thread(() -> {
            synchronized (LOCK) {
                try {
                    task.run();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                passed++;
            }
        });
        thread.start();
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static void expectPassed(int count) {
        synchronized (LOCK) {
            if (passed != count) throw new AssertionError(passed + " passed, not " + count);
        }
    }

    static void overtake(Thread suspended, Thread next) throws InterruptedException {
        next.join();
        System.gc();
        expectPassed(1);
        suspended.resume();
        suspended.join();
        expectPassed(2);
        passed = 0;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread first, second;
        synchronized (LOCK) {
            first = startUntil(Thread.State.BLOCKED, () -> {});
            second = startUntil(Thread.State.BLOCKED, () -> {});
            first.suspend();
        }
        overtake(first, second);

        first = startUntil(Thread.State.WAITING, LOCK::wait);
        second = startUntil(Thread.State.WAITING, LOCK::wait);
        first.suspend();
        synchronized (LOCK) {
            LOCK.notifyAll();
        }
        overtake(first, second);
    }
}
