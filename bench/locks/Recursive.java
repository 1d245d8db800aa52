// bench: -Dbench.iterations=15 -Dsize=2000000
/** One thread enters a lock that it holds, up to sixteen deep. */
public class Recursive {
    long visits;

    synchronized void descend(int depth) {
        visits++;
        if (depth > 0) descend(depth - 1);
    }

    static Recursive shared;

    static long run(int size) {
        shared = new Recursive();
        for (int i = 0; i < size; i++) shared.descend(i & 15);
        return shared.visits;
    }

    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> run(Integer.getInteger("size", 5_000)));
    }
}
