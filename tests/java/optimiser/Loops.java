// modes: quick compiled
// kiln: -Xlog:jit+optimisation:stderr
// kiln: -XX:CompileCommand=exclude,Drill::* -XX:CompileCommand=exclude,*::applyAsLong
// stderr: Loops::invariant .*hoisted=
// stderr: Loops::ranges .*removed-range-checks=
// stderr: Loops::strided .*removed-range-checks=
// stderr: Loops::strips .*poll-free-loops=
// stderr: Loops::switched .*unswitched=
// stderr: Loops::nest .*unswitched=
// stderr: Loops::afterLostBet .*peeled=
/** Hoisting, range checks, polls, unswitching and peeling. */
public class Loops {
    static int[] data = new int[200];
    static int scale = 3;
    static Loops holder = new Loops();
    int bias = 7;

    static long invariant(int x) {
        long sum = 0;
        for (int i = 0; i < 20; i++) sum += i * (scale + holder.bias * x);
        return sum;
    }

    static long ranges(int x) {
        for (int i = x; i < x + 100; i++) data[i] += i - data[i + 1];
        return data[199] + data[x + 50];
    }

    static long strided(int x) {
        long sum = 0;
        for (int i = 60, k = 0; i >= 0; i -= 3, k += 6) sum += data[2 * i + x] + data[k];
        return sum;
    }

    static long strips(int x) {
        long sum = 0;
        for (long i = 0; i < Math.abs((long) x); i++) sum = sum * 3 + i;
        return sum;
    }

    static long switched(int x) {
        long sum = 0;
        for (int i = 0; i < 30; i++) sum = x % 2 == 0 ? sum + data[i + x] : sum * 3 - i;
        return sum;
    }

    interface Source { int next(int i); }
    record Table(int[] values) implements Source { public int next(int i) { return values[i]; } }
    record Ramp(int step) implements Source { public int next(int i) { return step * i; } }
    static Source[] sources = {new Table(data), new Ramp(3), new Table(null)};

    /** Each run of the nest has one kind of source, and no check of the other kind may be made before it. */
    static long nest(int x) {
        Source source = sources[x < 0 ? 2 : x % 2];
        long sum = 0;
        for (int i = 0; i < 20; i++) {
            sum += source.next(i) * source.next(i + 1);
            for (int k = 0; k < i % 3; k++) sum = sum * 3 + source.next(k);
        }
        return sum;
    }

    /** The loop is sometimes empty, and only then has no object: a check before it fails, one inside never. */
    static long afterLostBet(int x) {
        Loops object = x % 8 == 0 ? null : holder;
        long sum = 0;
        for (int i = 0, trips = x % 8 * 4; i != trips; i += 2) sum += object.bias ^ i;
        return sum;
    }

    public static void main(String[] args) {
        Drill.run("invariant", Loops::invariant, -1);
        Drill.run("ranges", Loops::ranges, -1, 99, 100, Integer.MAX_VALUE - 50);
        Drill.run("strided", Loops::strided, -1, 79, 80, Integer.MIN_VALUE);
        Drill.run("strips", Loops::strips, 3_000_000);
        Drill.run("switched", Loops::switched, -2, 180);
        Drill.run("nest", Loops::nest, -1);
        /* Hoisting is given up only after it has cost several compilations. */
        for (int i = 0; i < 8; i++) Drill.run("afterLostBet", Loops::afterLostBet, 64);
    }
}
