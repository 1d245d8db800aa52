// bench: -Dbench.iterations=15 -Dsize=20000000
/** One thread takes each of a few locks in turn, so that no compiler can merge neighbouring holds. */
public class Uncontended {
    static final class Counter {
        long count;

        synchronized void add(int amount) { count += amount; }
    }

    static final Counter[] COUNTERS = new Counter[16];

    static long run(int size) {
        for (int i = 0; i < COUNTERS.length; i++) COUNTERS[i] = new Counter();
        for (int i = 0; i < size; i++) COUNTERS[i & 15].add(i);
        return COUNTERS[7].count;
    }

    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> run(Integer.getInteger("size", 20_000)));
    }
}
