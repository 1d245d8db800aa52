// modes: default
// flags: -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent -Xmx64m -XX:+UnlockDiagnosticVMOptions -XX:+VerifyAfterGC
// never: Pause Full
// kiln: -Xlog:gc:stderr
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Listing held locks takes no collection, and is safe when it meets unreachable ones while the heap is marked. */
public class Synchronizers {
    static final ReentrantReadWriteLock HELD = new ReentrantReadWriteLock(), FREE = new ReentrantReadWriteLock();

    static long countHeld() {
        long[] ids = {Thread.currentThread().getId()};
        LockInfo[] locks = ManagementFactory.getThreadMXBean().getThreadInfo(ids, false, true)[0].getLockedSynchronizers();
        return Arrays.stream(locks).filter(lock -> lock.getClassName().contains("ReadWrite")).count();
    }

    public static void main(String[] args) {
        HELD.writeLock().lock();
        Thread collector = new Thread(() -> {
            for (int i = 0; i < 10; i++) {
                System.gc();
            }
        });
        collector.start();
        do {
            new ReentrantLock().lock();
            if (countHeld() != 1) {
                throw new AssertionError(countHeld());
            }
        } while (collector.isAlive());
        HELD.writeLock().unlock();
        System.out.println("still held: " + countHeld());
    }
}
