// modes: quick compiled
// timeout: 20
/** The compiler outlasts the shutdown hooks, which wait for it under -Xbatch. */
public class HookNeedsCompiler {
    static long stir(long x) { return x * 6364136223846793005L + 1442695040888963407L; }

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            long x = 1;
            for (int i = 0; i < 1_000_000; i++) x = stir(x) ^ i;
            System.out.println("the hook finished with " + x);
        }));
        System.exit(0);
    }
}
