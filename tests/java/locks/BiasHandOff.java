// Catches revocation that mishandles the first owner of a lock. That owner is running, sleeping, blocked, in
// native code or dead, inside or outside the lock, when a second thread arrives.
// flags: -XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0
// flags: -XX:-UseBiasedLocking
// timeout: 300
// modes: default interpreted quick compiled
// slow: interpreted compiled
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

public class BiasHandOff {
    enum Owner { RUNNING, SLEEPING, BLOCKED, NATIVE, DEAD }

    static Class<?> lockType = int.class;

    /** Each lock has a class of its own, so the VM cannot give up on biasing by counting revocations. */
    final Object lock = Array.newInstance(lockType, 0), obstacle = new Object();
    final StringBuilder log = new StringBuilder();
    final CountDownLatch inPosition = new CountDownLatch(1);
    final Pipe pipe = Pipe.open();
    volatile boolean resume;

    BiasHandOff() throws Exception { lockType = lock.getClass(); }

    void idle(Owner state) throws Exception {
        inPosition.countDown();
        switch (state) {
            case RUNNING -> { while (!resume) { } }
            case SLEEPING -> { while (!resume) Thread.sleep(1); }
            case BLOCKED -> { synchronized (obstacle) { resume = true; } }
            case NATIVE -> pipe.source().read(ByteBuffer.allocate(1));
            case DEAD -> { }
        }
    }

    void hold(int depth, Owner state) throws Exception {
        if (depth == 0) {
            idle(state);
            return;
        }
        synchronized (lock) {
            hold(depth - 1, state);
            log.append(Thread.holdsLock(lock) ? depth : -depth);
        }
    }

    String play(Owner state, int depth) throws Exception {
        FutureTask<Boolean> first = new FutureTask<>(() -> {
            for (int i = 0; i < 20_000; i++) synchronized (lock) { log.setLength(0); }
            hold(depth, state);
            return Thread.holdsLock(lock);
        });
        Thread owner = new Thread(first), rival = new Thread(() -> {
            synchronized (lock) { log.append("rival"); }
        });
        synchronized (obstacle) {
            owner.start();
            inPosition.await();
            if (state == Owner.DEAD) owner.join(); else Thread.sleep(2);
            rival.start();
            if (depth == 0 || state == Owner.DEAD) rival.join(); // must not need the owner's help
            while (rival.isAlive() && rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        }
        resume = true;
        pipe.sink().close();
        boolean stillHeld = first.get();
        rival.join();
        pipe.source().close();
        synchronized (lock) { return log + (stillHeld ? "!" : ""); }
    }

    public static void main(String[] args) throws Exception {
        for (Owner state : Owner.values()) {
            for (int depth : new int[] {0, 1, 4}) {
                StringBuilder line = new StringBuilder(state + " at depth " + depth + ":");
                for (int i = 0; i < 8; i++) line.append(' ').append(new BiasHandOff().play(state, depth));
                System.out.println(line);
            }
        }
    }
}
