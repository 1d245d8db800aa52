// modes: default quick compiled
// slow: interpreted
// timeout: 300
/** Conversions to integers saturate and send NaN to zero, for variables, inlined constants and whole arrays alike. */
public class FloatConversions {
    static final int HOT = 1_500_000;
    static final double[] DOUBLES = {0.0, -0.0, 0.99, -1.5, 255.5, 70_000.7, 2147483647.5, 2147483648.0, -2147483649.0,
            9.223372036854775807e18, -9.3e18, 1e300, Double.MIN_VALUE, Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY, Double.NaN, 0.49999999999999994, -2.5};
    /** Some of these round differently if they pass through double on the way to float. */
    static final long[] LONGS = {(1L << 53) + 1, (1L << 60) + (1L << 36) + 1, 16_777_217, Long.MAX_VALUE, Long.MIN_VALUE, -1};

    static long fromDouble(double d) {
        return (int) d + 3 * (long) d + 5 * (byte) d + 7 * (char) d + 9 * (short) d + 11 * Math.round(d);
    }

    static long fromFloat(float f) {
        return (int) f + 3 * (long) f + 5 * (byte) f + 7 * (char) f + 9L * Math.round(f);
    }

    static long constants() {
        return fromDouble(Double.NaN) + 3 * fromDouble(1e30) + 5 * fromFloat(Float.NEGATIVE_INFINITY) + 7 * fromFloat(3e9f);
    }

    /** A round trip is not the identity. */
    static long roundTrips(long x) {
        return (long) (double) x + 3 * (long) (float) x + 5L * (int) (float) (int) x;
    }

    static void convert(double[] from, int[] ints, long[] longs) {
        for (int i = 0; i < from.length; i++) ints[i] = (int) from[i];
        for (int i = 0; i < from.length; i++) longs[i] = (long) (float) from[i];
    }

    /** The rotation keeps a repeated error in the top bits from cancelling itself out. */
    static long fold(long sum, long value) {
        return Long.rotateLeft(sum * 31 + value, 7);
    }

    public static void main(String[] args) {
        int[] ints = new int[DOUBLES.length];
        long[] longs = new long[DOUBLES.length];
        long doubles = 0, floats = 0, folded = 0, trips = 0, arrays = 0;
        for (int round = 0; round < HOT; round++) {
            convert(DOUBLES, ints, longs);
            for (int i = 0; i < DOUBLES.length; i++) {
                doubles = fold(doubles, fromDouble(DOUBLES[i]));
                floats = fold(floats, fromFloat((float) DOUBLES[i]));
                arrays = fold(arrays, ints[i] + longs[i]);
            }
            for (long x : LONGS) trips = fold(trips, roundTrips(x));
            folded = fold(folded, constants());
        }
        System.out.println(doubles + " " + floats + " " + folded + " " + trips + " " + arrays);
        for (double d : DOUBLES) System.out.println(d + " " + fromDouble(d) + " " + fromFloat((float) d));
        System.out.println(java.util.Arrays.toString(ints) + java.util.Arrays.toString(longs));
    }
}
