// The unsigned and exact operations, rounding, and the tests and extremes of floats are intrinsics, and give the library's results at every edge.
// modes: quick compiled
// unstressed: trained
// flags: -XX:-OmitStackTraceInFastThrow
// kiln: -XX:+UnlockDiagnosticVMOptions -XX:+DisplayVMOutputToStderr -XX:CompileCommand=quiet -XX:CompileCommand=PrintInlining,Numbers::*
// stderr: Integer::compareUnsigned   intrinsic
// stderr: Long::compareUnsigned   intrinsic
// stderr: Integer::divideUnsigned   intrinsic
// stderr: Long::divideUnsigned   intrinsic
// stderr: Integer::remainderUnsigned   intrinsic
// stderr: Long::remainderUnsigned   intrinsic
// stderr: Integer::reverse   intrinsic
// stderr: Long::reverse   intrinsic
// stderr: Math::round   intrinsic
// stderr: Math::min   intrinsic
// stderr: Math::max   intrinsic
// stderr: Math::pow   intrinsic
// stderr: Math::multiplyExact   intrinsic
// stderr: Float::isFinite   intrinsic
// stderr: Double::isFinite   intrinsic
// stderr: Float::isInfinite   intrinsic
// stderr: Double::isInfinite   intrinsic
import java.util.Random;

public class Numbers {
    static final Random RANDOM = Tally.RANDOM;
    static final long[] EDGES = {0, 1, -1, 2, 3, 7, 10, -10, 1L << 31, (1L << 31) - 1, (1L << 32) - 1, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] FLOATS = {0, 0.5, 1.5, 2.5, 0x1p22, 0x1p23, 0x1p24, 0x1p31, 0x1p51, 0x1p52, 0x1p53, 0x1p63,
                                    Float.MAX_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};

    static long anyLong() {
        return RANDOM.nextInt(3) == 0 ? EDGES[RANDOM.nextInt(EDGES.length)] + RANDOM.nextInt(3) - 1 : RANDOM.nextLong() >> RANDOM.nextInt(64);
    }

    static void comparisons(long a, long b) {
        Tally.add(Long.compareUnsigned(a, b) * 3 + Integer.compareUnsigned((int) a, (int) b));
        if (Long.compareUnsigned(a, b) < 0) Tally.add(1);
        if (Long.compareUnsigned(a, 10) >= 0) Tally.add(2);
        if (Long.compareUnsigned(a, b) == 0) Tally.add(3);
        if (Integer.compareUnsigned((int) a, (int) b) > 0) Tally.add(4);
        if (Integer.compareUnsigned((int) a, (int) b) <= 0) Tally.add(5);
        if (Integer.compareUnsigned((int) a, (int) b) < 1) Tally.add(6);
    }

    static long divide(long a, long b) {
        return Long.divideUnsigned(a, b) * 31 + Long.remainderUnsigned(a, b);
    }

    static long divide(int a, int b) {
        return Integer.divideUnsigned(a, b) * 31L + Integer.remainderUnsigned(a, b);
    }

    static void byConstants(long a) {
        Tally.add(divide(a, 1) + 3 * divide(a, 3) + 5 * divide(a, 7) + 7 * divide(a, 16) + 9 * divide(a, 1_000_000_007));
        Tally.add(divide(a, -1) + 3 * divide(a, Long.MIN_VALUE) + 5 * divide(a, Long.MAX_VALUE) + 7 * divide(a, Long.MIN_VALUE + 1));
        int i = (int) a;
        Tally.add(divide(i, 1) + 3 * divide(i, 3) + 5 * divide(i, 7) + 7 * divide(i, 16) + 9 * divide(i, 641));
        Tally.add(divide(i, -1) + 3 * divide(i, Integer.MIN_VALUE) + 5 * divide(i, Integer.MAX_VALUE) + 7 * divide(i, -10));
        Tally.add(divide(-5L, 7L) + divide(-5, 7));
    }

    static void bits(long a) {
        Tally.add(Long.reverse(a) * 31 + Integer.reverse((int) a));
    }

    static void floats(double d, float f) {
        Tally.add(Math.round(d) * 31 + Math.round(f));
        Tally.add((Double.isFinite(d) ? 1 : 0) + (Double.isInfinite(d) ? 2 : 0) + (Float.isFinite(f) ? 4 : 0) + (Float.isInfinite(f) ? 8 : 0));
    }

    static void extremes(double d, double e, float f, float g) {
        Tally.add(Double.doubleToLongBits(Math.min(d, e)) + 3 * Double.doubleToLongBits(Math.max(d, e)));
        Tally.add(Float.floatToIntBits(Math.min(f, g)) + 3L * Float.floatToIntBits(Math.max(f, g)));
        Tally.add(Double.doubleToLongBits(Math.max(0, d)) + 3L * Float.floatToIntBits(Math.min(f, -0f)));
        Tally.add(Double.doubleToLongBits(Math.min(0.0, -0.0)) + 3L * Float.floatToIntBits(Math.max(Float.NaN, 1f)));
        Tally.add(Float.floatToIntBits((float) Math.pow(d, 0.5)));
    }

    /** A loop that is vectorised, with one odd element in each place in turn. */
    static void extremesOf(double[] values) {
        double least = Double.POSITIVE_INFINITY, most = Double.NEGATIVE_INFINITY;
        for (double value : values) {
            least = Math.min(least, value);
            most = Math.max(most, value);
        }
        Tally.add(Double.doubleToLongBits(least) + 3 * Double.doubleToLongBits(most));
    }

    static long exactly(int operation, long a, long b) {
        try {
            return switch (operation) {
                case 0 -> Math.addExact(a, b);
                case 1 -> Math.subtractExact(a, b);
                case 2 -> Math.multiplyExact(a, b);
                case 3 -> Math.multiplyExact(a, (int) b);
                case 4 -> Math.addExact((int) a, (int) b);
                case 5 -> Math.subtractExact((int) a, (int) b);
                case 6 -> Math.multiplyExact((int) a, (int) b);
                case 7 -> Math.multiplyExact((int) a, 1000);
                case 8 -> Math.multiplyExact(2, (int) a);
                default -> Math.subtractExact(7, (int) a);
            };
        } catch (ArithmeticException e) {
            return e.getMessage().length();
        }
    }

    static double anyDouble() {
        return FLOATS[RANDOM.nextBoolean() ? 0 : RANDOM.nextInt(FLOATS.length)] * (RANDOM.nextBoolean() ? 1 : -1);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            long a = anyLong(), b = anyLong();
            comparisons(a, b);
            if ((int) b != 0) Tally.add(divide(a, b) + divide((int) a, (int) b));
            byConstants(a);
            bits(a);
            // Nothing overflows until the method has been compiled.
            Tally.add(i < 15_000 ? exactly(i % 10, (short) a, (short) b) : exactly(i % 10, a, b));
            extremes(anyDouble(), anyDouble(), (float) anyDouble(), (float) anyDouble());
            double[] values = new double[70];
            java.util.Arrays.fill(values, anyDouble());
            values[i % values.length] = anyDouble();
            extremesOf(values);
            double near = i % 2 == 0 ? FLOATS[RANDOM.nextInt(FLOATS.length)] : RANDOM.nextInt(1000) / 4.0, sign = RANDOM.nextBoolean() ? 1 : -1;
            int steps = RANDOM.nextInt(5) - 2;
            floats(sign * Double.longBitsToDouble(Double.doubleToLongBits(near) + steps),
                   (float) sign * Float.intBitsToFloat(Float.floatToIntBits((float) near) + steps));
        }
        Tally.print("numbers");
        for (Runnable byZero : new Runnable[] {() -> divide(1L, 0L), () -> divide(1, 0)}) {
            try {
                byZero.run();
            } catch (ArithmeticException e) {
                System.out.println(e + " in " + e.getStackTrace()[0].getMethodName());
            }
        }
    }
}
