// A monitor stays inflated while an unmounted thread needs it or holds it, and deflates afterwards.
// releases: 25
// modes: default
// stock: no
// stdout: ^3000 kept\n0 kept\n$
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

public class ParkedMonitors {
    static final Semaphore gate = new Semaphore(0);

    /** Both ways inflate the lock. One ends in a wait, and the other parks as its owner. */
    static void stay(Object lock, boolean waits) {
        synchronized (lock) {
            try {
                lock.wait(waits ? 0 : 1);
                gate.acquire();
            } catch (InterruptedException expected) {
            }
        }
    }

    /** An inflated lock keeps its object alive. */
    static void count(List<WeakReference<Object>> locks) {
        System.gc();
        System.out.println(locks.stream().filter(lock -> !lock.refersTo(null)).count() + " kept");
    }

    public static void main(String[] args) throws Exception {
        List<WeakReference<Object>> locks = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            boolean waits = i % 2 == 0;
            threads.add(Thread.startVirtualThread(() -> {
                Object lock = new Object();
                synchronized (locks) { locks.add(new WeakReference<>(lock)); }
                stay(lock, waits);
            }));
        }
        for (Thread thread : threads) while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        count(locks);
        for (Thread thread : threads) thread.interrupt();
        for (Thread thread : threads) thread.join();
        count(locks);
    }
}
