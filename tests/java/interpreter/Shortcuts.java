// Calls that the interpreter does in place give what the library's own code gives, and throw what it throws.
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;

public class Shortcuts {
    static final String[] TEXTS = {"", "a", "ab", "abcdefghijklmnopq", "abcdefghijklmnopr", "\u00e9t\u00e9",
                                   "\u0161", "a\u0001", "a\u0161b", "\u0161b", null};
    static final int[] INTS = {Integer.MIN_VALUE, -1, 0, 1, 2, 16, 17, 0xe9, 0x161, Integer.MAX_VALUE};

    static class Base {
        private final byte small = -3;
        private final char letter = '\uffff';
        private double real = 0.5;
        private volatile Object object = "base";

        final byte small() { return small; }
        char letter() { return letter; }
        double real() { return real; }
        Object object() { return object; }
    }

    static class Derived extends Base {
        private Object object = "derived";

        @Override Object object() { return object; }
        @Override double real() { return super.real() * 3; }
    }

    static final StringBuilder out = new StringBuilder();

    static void show(Supplier<Object> action) {
        try {
            out.append(action.get()).append(' ');
        } catch (RuntimeException e) {
            out.append(e.getClass().getSimpleName()).append('@').append(e.getStackTrace()[0].getMethodName()).append(' ');
        }
    }

    static void flush() {
        out.chars().forEach(c -> System.out.print(c < 128 ? Character.toString(c) : "#" + c));
        System.out.println();
        out.setLength(0);
    }

    static void strings(String a) {
        show(() -> a.length());
        show(() -> new String(a.toCharArray()).hashCode());
        show(() -> new String(a.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
        show(() -> a.equals(Integer.valueOf(1)));
        for (int i : INTS) {
            show(() -> a.charAt(i));
            show(() -> a.indexOf(i) + "," + a.indexOf('b', i));
        }
        for (String b : TEXTS) {
            show(() -> a.equals(b == null ? null : new String(b)) + "," + a.compareTo(b));
            show(() -> Arrays.mismatch(a.getBytes(), 0, a.length() / 2, b.getBytes(), 0, b.length() / 2));
            for (int i : INTS) show(() -> a.startsWith(b, i) ? 1 : 0);
        }
    }

    static void numbers(int a) {
        long wide = (long) a << 20;
        show(() -> Integer.numberOfLeadingZeros(a) + "," + Integer.numberOfTrailingZeros(a));
        show(() -> Long.numberOfLeadingZeros(wide) + "," + Long.numberOfTrailingZeros(wide));
        show(() -> Math.sqrt(a) + 1 + "," + StrictMath.sqrt(-0.0 * a));
        show(() -> Float.floatToRawIntBits(a) + "," + Float.intBitsToFloat(a) * 2);
        show(() -> Double.doubleToRawLongBits(a) + "," + Double.longBitsToDouble(wide) * 2);
        for (int b : INTS) {
            show(() -> Math.min(a, b) + "," + Math.max(a, b));
            show(() -> Objects.checkIndex(a, b));
        }
    }

    static void getters(Base base) {
        show(() -> base.small() + "," + (int) base.letter() + "," + (base.real() + 1));
        show(() -> base.object());
        show(() -> base.getClass());
        show(() -> Objects.requireNonNull(base, "none") == base);
    }

    public static void main(String[] args) {
        // A site's first call is never a shortcut.
        for (int round = 0; round < 2; round++) {
            for (String text : TEXTS) strings(text);
            flush();
            for (int value : INTS) numbers(value);
            flush();
            for (Base base : new Base[] {new Base(), new Derived(), null}) getters(base);
            show(() -> Thread.currentThread().getName());
            flush();
        }
    }
}
