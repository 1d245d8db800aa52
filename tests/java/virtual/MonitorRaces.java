// Unmounted, pinned and platform threads pass items through one monitor, while time-outs, interrupts, stack traces and
// dumps race with their notifications. A lost wake-up hangs, since half of the waits have no time-out.
// releases: 25
// modes: default interpreted
// slow: quick compiled stressed
// javac: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
// flags: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED -Djdk.virtualThreadScheduler.parallelism=4
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ThreadDumper;

public class MonitorRaces {
    static final int TAKERS = 24, EACH = Integer.getInteger("each", 150);
    static final Object lock = new Object();
    static final Semaphore emptied = new Semaphore(2);
    static int items, inside;
    static long taken;
    static volatile boolean done;

    static void check(boolean holds, String what) {
        if (holds) return;
        new AssertionError(what).printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    static void alone(boolean yields) {
        check(++inside == 1 && Thread.holdsLock(lock), "exclusion");
        if (yields) Thread.yield();
        inside--;
    }

    static void take(int id, int round) {
        Object own = new Object();
        synchronized (own) {
            synchronized (lock) {
                synchronized (lock) {
                    while (items == 0) {
                        try {
                            lock.wait((id + round) % 2);
                        } catch (InterruptedException e) {
                            check(e.getStackTrace()[0].getMethodName().equals("wait0"), "the interrupt's trace");
                        }
                        alone(false);
                    }
                    items--;
                    taken += id;
                }
                alone(round % 4 == 0);
            }
            check(Thread.holdsLock(own) && !Thread.holdsLock(lock), "holds");
        }
        emptied.release();
    }

    /** Two are platform threads and two are pinned, which leaves two carriers for the rest. */
    static Thread startTaker(int id) {
        return (id < 2 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> {
            for (int round = 0; round < EACH; round++) {
                boolean pins = id == 2 || id == 3;
                if (pins) Continuation.pin();
                take(id, round);
                if (pins) Continuation.unpin();
            }
        });
    }

    static void give() {
        for (int i = 0; i < TAKERS * EACH; i++) {
            emptied.acquireUninterruptibly();
            synchronized (lock) {
                alone(i % 8 == 0);
                items++;
                if (i % 16 == 0) lock.notifyAll();
                else lock.notify();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        List<Thread> takers = new ArrayList<>();
        for (int id = 0; id < TAKERS; id++) takers.add(startTaker(id));
        Thread giver = Thread.startVirtualThread(MonitorRaces::give);
        Random random = new Random(1);
        for (int i = 0; giver.isAlive(); i++) {
            takers.get(random.nextInt(TAKERS)).interrupt();
            takers.get(random.nextInt(TAKERS)).getStackTrace();
            if (i % 50 == 0) ThreadDumper.dumpThreads(OutputStream.nullOutputStream());
            if (i % 500 == 0) System.gc();
            Thread.sleep(0, 100_000);
        }
        for (Thread taker : takers) taker.join();
        System.out.println(taken + " taken, " + items + " left");
    }
}
