import java.util.concurrent.Semaphore;

public class NativeMonitors {
    static native void enter(Object lock);

    static native int exit(Object lock);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("monitors");
        Object lock = new Object();
        Semaphore gate = new Semaphore(0);
        Thread owner = Thread.startVirtualThread(() -> {
            enter(lock);
            synchronized (lock) { gate.acquireUninterruptibly(); }
            Thread.yield();
            System.out.println("held " + Thread.holdsLock(lock) + ", exit " + exit(lock) + ", held "
                    + Thread.holdsLock(lock) + ", exit " + exit(lock));
        });
        while (owner.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread rival = Thread.startVirtualThread(() -> {
            synchronized (lock) { System.out.println("the rival entered"); }
        });
        while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        System.gc();
        System.out.println("rival " + rival.getState());
        gate.release();
        rival.join();
        Thread.startVirtualThread(() -> {
            enter(lock);
            Thread.yield();
        }).join();
        synchronized (lock) { System.out.println("released at the end"); }
    }
}
