// Catches a missing store-load fence after a volatile write, a volatile read hoisted out of a loop, an object
// published before its final fields, and torn volatile longs and doubles. Every count of violations must be 0.
// flags: -Xmx64m
// timeout: 300
// modes: default interpreted quick compiled
// slow: interpreted compiled
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

public class MemoryModel {
    static final class Flags {
        volatile int x, y;
        int plainX, plainY;
    }

    static final class Frozen {
        final int value;
        final int[] copies;

        Frozen(int value) {
            this.value = value;
            copies = new int[] {value, value};
        }
    }

    static Frozen racy = new Frozen(1);
    static volatile long wideLong;
    static volatile double wideDouble;
    static volatile boolean done;

    static void both(IntConsumer side) throws InterruptedException {
        Thread other = new Thread(() -> side.accept(1));
        other.start();
        side.accept(0);
        other.join();
    }

    /**
     * Each side raises its flag and then looks at the other's: they cannot both see nothing. This proves something
     * only while both sides are on a processor, so it goes on until they have often changed the lead, or time is up.
     */
    static void dekker(boolean fences) throws InterruptedException {
        int batch = 250, violations = 0, overtakes = 0;
        Flags[] flags = new Flags[100_000];
        int[][] seen = new int[2][flags.length];
        long deadline = System.nanoTime() + 4_000_000_000L;
        for (int round = 0; round < 5 || overtakes < 3000 && System.nanoTime() < deadline; round++) {
            Arrays.setAll(flags, i -> new Flags());
            AtomicInteger arrived = new AtomicInteger();
            both(side -> {
                for (int start = 0, meeting = 2; start < flags.length; start += batch, meeting += 2) {
                    arrived.incrementAndGet();
                    for (int spins = 0; arrived.get() < meeting; spins++) {
                        if (spins > 100_000) LockSupport.parkNanos(1000);
                    }
                    for (int i = start; i < start + batch; i++) seen[side][i] = raiseAndLook(flags[i], side, fences);
                }
            });
            for (int i = 0; i < flags.length; i++) {
                if (seen[0][i] + seen[1][i] == 0) violations++;
                if (i % batch > 0 && seen[0][i] != seen[0][i - 1]) overtakes++;
            }
        }
        int raised = Arrays.stream(flags).mapToInt(f -> f.x + f.y + f.plainX + f.plainY).sum();
        System.err.println("overtakes " + overtakes);
        System.out.println((fences ? "fullFence" : "volatile") + ": raised " + raised + " violations " + violations);
    }

    static int raiseAndLook(Flags f, int side, boolean fences) {
        if (fences) {
            if (side == 0) f.plainX = 1; else f.plainY = 1;
            VarHandle.fullFence();
            return side == 0 ? f.plainY : f.plainX;
        }
        if (side == 0) f.x = 1; else f.y = 1;
        return side == 0 ? f.y : f.x;
    }

    static void publication() throws InterruptedException {
        long[] violations = new long[2];
        both(side -> {
            if (side == 0) {
                for (int i = 1; i <= 5_000_000; i++) {
                    racy = new Frozen(i);
                    wideLong = i * 0x1_0000_0001L;
                    wideDouble = i % 2 == 0 ? Math.PI : -1e300;
                }
                done = true;
            }
            while (!done) {
                Frozen f = racy;
                if (f.value == 0 || f.copies == null || f.copies[1] != f.value) violations[0]++;
                long l = wideLong;
                double d = wideDouble;
                if ((int) l != (int) (l >>> 32) || d != 0 && d != Math.PI && d != -1e300) violations[1]++;
            }
        });
        System.out.println("published " + racy.value + " unfinished " + violations[0] + " torn " + violations[1]);
    }

    static void neighbours() throws InterruptedException {
        byte[] bytes = new byte[2];
        both(side -> {
            for (int i = 0; i < 3_000_001; i++) {
                bytes[side] += 1 + side;
                VarHandle.releaseFence();
            }
        });
        System.out.println("adjacent bytes " + Arrays.toString(bytes));
    }

    public static void main(String[] args) throws Exception {
        dekker(false);
        dekker(true);
        publication();
        neighbours();
    }
}
