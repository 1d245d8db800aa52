// bench: -Dbench.iterations=15 -Dsize=4000000
/** One lock, wanted all the time by eight threads. */
public class ContendedByEight {
    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> Contention.run(8, Integer.getInteger("size", 20_000)));
    }
}
