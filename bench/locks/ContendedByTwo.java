// bench: -Dbench.iterations=15 -Dsize=4000000
/** One lock, wanted all the time by two threads. */
public class ContendedByTwo {
    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> Contention.run(2, Integer.getInteger("size", 20_000)));
    }
}
