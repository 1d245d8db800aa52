// A StackOverflowError never leaves a ReentrantLock taken but without an owner (JEP 270), whichever tiers run lock() and
// its callees, and whether or not it is inlined.
// modes: interpreted quick compiled
// flags: -XX:-PrintWarnings -XX:CompileCommand=quiet -XX:CompileCommand=exclude,*::setExclusiveOwnerThread
// flags: -XX:-PrintWarnings -XX:-Inline
// stock: no
import java.util.concurrent.locks.ReentrantLock;

public class ReservedStack {
    static final ReentrantLock[] locks = new ReentrantLock[20_000];
    static int overflows, ownerless;

    static void descend(int depth) {
        locks[depth].lock();
        descend(depth + 1);
    }

    /** Moves the place where the limit falls. */
    static int pad(int frames) {
        if (frames == 0) descend(0);
        return pad(frames - 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 20; round++) {
            int frames = round;
            for (int i = 0; i < locks.length; i++) locks[i] = new ReentrantLock();
            Thread thread = new Thread(null, () -> {
                try {
                    pad(frames);
                } catch (StackOverflowError expected) {
                    overflows++;
                }
                for (ReentrantLock lock : locks)
                    if (lock.isLocked() && !lock.isHeldByCurrentThread()) ownerless++;
            }, "deep", 100 << 10);
            thread.start();
            thread.join();
        }
        if (overflows != 20 || ownerless != 0) throw new AssertionError(overflows + " overflows, " + ownerless + " ownerless");
    }
}
