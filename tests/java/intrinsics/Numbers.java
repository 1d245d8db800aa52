// The unsigned operations, rounding and the tests of floats are intrinsics, and give the library's results at every edge.
// modes: quick compiled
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

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            long a = anyLong(), b = anyLong();
            comparisons(a, b);
            if ((int) b != 0) Tally.add(divide(a, b) + divide((int) a, (int) b));
            byConstants(a);
            bits(a);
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
