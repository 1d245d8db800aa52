import java.util.function.IntToLongFunction;

/** Makes a method hot on usual inputs, and then shows it odd ones on which the compiler's speculations fail. */
public final class Drill {
    private static final int ROUNDS = 3000;

    /** The usual inputs are 0 to 63. */
    public static void run(String name, IntToLongFunction method, int... odd) {
        StringBuilder line = new StringBuilder(name);
        for (int pass = 0; pass < 2; pass++) {
            long digest = 0;
            for (int i = 0; i < ROUNDS; i++) digest = digest * 31 + method.applyAsLong(i & 63);
            line.append(' ').append(digest);
            for (int input : odd) line.append(' ').append(attempt(method, input));
        }
        System.out.println(line);
    }

    private static String attempt(IntToLongFunction method, int input) {
        try {
            return Long.toString(method.applyAsLong(input));
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }
}
