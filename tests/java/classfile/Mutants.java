// Spoils one byte of a class at a time, and prints what defining and linking it gives. Old versions go through
// the inferring verifier. With -Dmutants=N it makes more, and with -Dmessages=true it adds each error's first line.
// slow: compiled stressed
import java.io.InputStream;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

public class Mutants {
    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static String outcome(byte[] bytes) {
        try {
            new Loader().define(bytes).getConstructors();
            return "linked";
        } catch (IncompatibleClassChangeError e) {
            // The stock JVM looks at the interfaces before it has read the file's rest, and Kiln afterwards.
            return "ClassFormatError";
        } catch (LinkageError | SecurityException e) {
            String name = e.getClass().getSimpleName();
            return Boolean.getBoolean("messages") ? name + " " + e.getMessage().lines().findFirst().orElse("") : name;
        }
    }

    static void spoil(Class<?> subject, int version) throws Exception {
        byte[] original;
        try (InputStream in = Mutants.class.getResourceAsStream(subject.getName() + ".class")) {
            original = in.readAllBytes();
        }
        original[7] = (byte) version;
        System.out.println(subject.getName() + " " + version + " " + outcome(original));
        Random random = new Random(version);
        for (int i = Integer.getInteger("mutants", 300); i > 0; i--) {
            byte[] bytes = original.clone();
            int at = Math.max(random.nextInt(bytes.length), random.nextInt(bytes.length));
            int step = random.nextInt(5) - 2;
            bytes[at] = (byte) (step == 0 ? random.nextInt() : bytes[at] + step);
            int value = bytes[at] & 255;
            // The stock JVM gives its private opcodes a length, and so may find another fault before the bad opcode.
            boolean mayBePrivateOpcode = value > 202 && value < 240;
            String outcome = outcome(bytes);
            System.out.println(at + " " + value + " " + (mayBePrivateOpcode ? outcome.replace("Verify", "ClassFormat") : outcome));
        }
    }

    public static void main(String[] args) throws Exception {
        for (int version : new int[] {48, 50, 61}) spoil(Busy.class, version);
        spoil(Modern.class, 61);
        spoil(Shape.class, 61);
    }
}

class Busy extends AbstractList<Number> implements Cloneable {
    static final long BIG = 1L << 40;
    private double[][] grid = new double[2][3];

    Busy(boolean flag) { this(flag ? new StringBuilder(flag ? "a" : "b") : null); }

    Busy(CharSequence text) { modCount = text.length(); }

    public int size() {
        int sum = 0;
        for (long i = 0; i < BIG; i += 3) {
            switch ((int) i) {
                case 1, 2, 3 -> sum += grid[0][1]++;
                default -> sum = sum << 1;
            }
        }
        return sum;
    }

    public Number get(int index) {
        synchronized (this) {
            try {
                Object copy = index > 0 ? clone() : grid.clone();
                switch (index) {
                    case 10: return (Number) copy;
                    case 1000: return copy instanceof List ? (Number) 1.5f : (Number) new long[] {BIG}[0];
                    default: throw new IllegalStateException();
                }
            } catch (CloneNotSupportedException | RuntimeException e) {
                return ((Busy) this).modCount;
            }
        }
    }
}

record Modern(@Deprecated int count, List<String> names) implements Serializable {
    Supplier<String> describe() throws Exception {
        class Local {}
        return () -> count + " of " + names + new Local();
    }
}

interface Shape {
    String NAME = "shape";
    Object SHARED = new Object();

    double area();

    private static int twice(int x) { return 2 * x; }

    default Runnable task() { return () -> twice(1); }
}
