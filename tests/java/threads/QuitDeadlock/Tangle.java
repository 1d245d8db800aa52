import java.util.concurrent.locks.ReentrantLock;

public class Tangle {
    interface Task {
        void run() throws InterruptedException;
    }

    static volatile boolean bothHoldOne;

    static Thread start(String name, Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }, "test-" + name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        for (int seen = 0; seen < 3; seen = thread.getState() == state ? seen + 1 : 0) Thread.sleep(10);
    }

    public static void main(String[] args) throws Exception {
        Object monitor = new Object(), awaited = new int[0], notified = new Object();
        ReentrantLock lock = new ReentrantLock();
        Thread one = start("one", () -> {
            synchronized (monitor) {
                while (!bothHoldOne) Thread.sleep(100);
                lock.lock();
            }
        });
        await(one, Thread.State.TIMED_WAITING);
        await(start("two", () -> {
            lock.lock();
            synchronized (monitor) {
                lock.unlock();
            }
        }), Thread.State.BLOCKED);
        bothHoldOne = true;
        await(one, Thread.State.WAITING);
        await(start("waiter", () -> {
            synchronized (Tangle.class) {
                synchronized (awaited) {
                    awaited.wait();
                }
            }
        }), Thread.State.WAITING);
        await(start("notified", () -> {
            synchronized (notified) {
                notified.wait();
            }
        }), Thread.State.WAITING);
        synchronized (notified) {
            notified.notify();
            System.out.println("ready");
            System.in.read();
        }
    }
}
