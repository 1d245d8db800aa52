// Thread.stop reaches a thread that runs, sleeps, waits or parks, and frees its locks; suspend holds it until resume.
// releases: 17
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    interface Task {
        void run() throws InterruptedException;
    }

    static final Object LOCK = new Object();
    static volatile long steps;

    static Thread start(String name, Task task) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            try {
                synchronized (LOCK) {
                    started.countDown();
                    while (true) task.run();
                }
            } catch (Throwable e) {
                System.out.println(name + ": " + e + ", holds the lock " + Thread.holdsLock(LOCK));
            }
        });
        thread.start();
        started.await();
        return thread;
    }

    static void stop(Thread thread) throws InterruptedException {
        Thread.sleep(20);
        thread.stop();
        thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        stop(start("sleeping", () -> Thread.sleep(1_000_000)));
        stop(start("waiting", LOCK::wait));
        stop(start("parked", LockSupport::park));

        Thread runner = start("running", () -> steps++);
        while (steps < 1000) Thread.sleep(1);
        runner.suspend();
        Thread.sleep(20);
        long before = steps;
        System.gc();
        Thread.sleep(20);
        System.out.println("stood still " + (steps == before));
        runner.resume();
        while (steps == before) Thread.sleep(1);
        stop(runner);
    }
}
