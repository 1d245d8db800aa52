import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;

/** The argument names a way to load the tier policy. Each prints a result on standard error. */
public class Work {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int mix(int x) { return x * 31 + (x >>> 7); }

    static int calls(int count) {
        int value = 1;
        for (int i = 0; i < count; i++) value = mix(value + i);
        return value;
    }

    static int loop() {
        int value = 1;
        for (int i = 0; i < 500_000; i++) value = value * 31 + (i >>> 3);
        return value;
    }

    /** Most of the time goes in the second inner loop, but the first is where the interpreter first arrives. */
    static int nest() {
        int value = 1;
        for (int i = 0; i < 60_000; i++) {
            for (int j = 0; j < (i < 100 ? 1000 : 2); j++) value += j ^ i;
            for (int k = 0; k < (i < 100 ? 0 : 3); k++) value = value * 31 + k;
            value ^= Integer.rotateLeft(value * 7 + i, 5) + Integer.rotateLeft(value * 9 - i, 11);
        }
        return value;
    }

    static int sum(int count) {
        int value = 1;
        for (int i = 0; i < count; i++) value = value * 31 + i;
        return value;
    }

    static int wrap(int count) { return sum(count) * 7 + count; }

    /** One of the long calls comes while wrap is in profiling code, which has inlined the loop. */
    static int spikes() {
        int value = 0;
        for (int i = 1; i <= 20_000; i++) value += wrap(i % 500 == 0 ? 100_000 : 3);
        return value;
    }

    /** Compiled code leaves this loop at its very head in every round. */
    @SuppressWarnings("divzero")
    static int stumble() {
        for (int value = 0;;) {
            try {
                value += value / 0;
            } catch (ArithmeticException e) {
                if (++value == 100) return value;
            }
        }
    }

    static int pick(int x) { return x < 0 ? -3 * x : x + 1; }

    static int surprise() {
        int value = 0;
        for (int i = 0; i < 1000; i++) value += pick(i);
        for (int i = 0; i < 1000; i++) value += pick(-i);
        return value;
    }

    static int tree(int depth, int leaf) {
        if (depth == 0) return leaf < 0 ? 3 : 1;
        return tree(depth - 1, depth == 20 ? 1 : leaf) + tree(depth - 1, depth == 20 ? -1 : leaf);
    }

    static class Late {
        static int triple(int x) { return x * 3; }
    }

    /** Is compiled while Late cannot be had, though it has been asked for. */
    public static class Waiter implements IntUnaryOperator {
        public int applyAsInt(int x) { return x < 0 ? Late.triple(x) : x + 1; }
    }

    static class Unready extends ClassLoader {
        boolean isReady;

        Unready() { super(null); }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.endsWith("Late") && !isReady) throw new IllegalStateException();
            try (var in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException cause) {
                throw new ClassNotFoundException(name, cause);
            }
        }
    }

    static int late() throws ReflectiveOperationException {
        Unready loader = new Unready();
        var waiter = (IntUnaryOperator) loader.loadClass("Work$Waiter").getConstructor().newInstance();
        int value = 0;
        for (int i = 0; i < 3000; i++) {
            try {
                value += waiter.applyAsInt(i % 100 == 0 ? -i : i);
            } catch (IllegalStateException unready) {
                value++;
            }
        }
        loader.isReady = true;
        for (int i = 1; i < 20_000; i++) value += waiter.applyAsInt(-i);
        return value;
    }

    static int constant() throws Throwable { return (int) INVOKER.invokeExact(); }

    static int churn() throws Throwable {
        int value = 0;
        for (int round = 0; round < 200; round++) {
            SITE.setTarget(MethodHandles.constant(int.class, round));
            for (int i = 0; i < 500; i++) value += constant();
        }
        return value;
    }

    public static void main(String[] args) throws Throwable {
        System.err.println(switch (args[0]) {
            case "calls" -> calls(59_000);
            case "loop" -> loop();
            case "nest" -> nest();
            case "spikes" -> spikes();
            case "stumble" -> stumble();
            case "surprise" -> surprise();
            case "tree" -> tree(20, 1);
            case "late" -> late();
            case "churn" -> churn();
            default -> calls(20_000) + " " + Files.readString(Path.of("/proc/self/maps")).contains("libkiln-llvm");
        });
    }
}
