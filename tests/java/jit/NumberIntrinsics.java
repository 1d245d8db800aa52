// modes: default quick compiled
// slow: interpreted
// timeout: 300
import java.math.BigInteger;

/** Bit and exact-arithmetic methods that compilers replace with instructions, against plain versions, on edge values. */
public class NumberIntrinsics {
    static final int HOT = 2_500_000;
    static final long[] EDGES = {0, 1, -1, 2, 0x80, 0x8000, 46_341, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32,
            0x0123456789ABCDEFL, 3_037_000_500L, Long.MAX_VALUE, Long.MIN_VALUE};

    static long bits(long x) {
        int i = (int) x;
        return Long.numberOfLeadingZeros(x) + 100 * Long.numberOfTrailingZeros(x) + 10_000 * Long.bitCount(x)
                + 1_000_000L * Integer.numberOfLeadingZeros(i) + 100_000_000L * Integer.numberOfTrailingZeros(i)
                ^ Long.reverseBytes(x) ^ Short.reverseBytes((short) x) ^ Character.reverseBytes((char) x) << 8;
    }

    static long plainBits(long x) {
        int leading = 64, trailing = 64, count = 0, intLeading = 32;
        long reversed = 0;
        for (int bit = 0; bit < 64; bit++) {
            if (bit % 8 == 0) reversed = reversed << 8 | x >>> bit & 255;
            if ((x >>> bit & 1) == 0) continue;
            if (count++ == 0) trailing = bit;
            leading = 63 - bit;
            if (bit < 32) intLeading = 31 - bit;
        }
        return leading + 100 * trailing + 10_000 * count + 1_000_000L * intLeading
                + 100_000_000L * (trailing < 32 ? trailing : 32)
                ^ reversed ^ (short) (reversed >>> 48) ^ reversed >>> 48 << 8;
    }

    static long pair(long x, long y) {
        return Math.multiplyHigh(x, y) + Long.rotateLeft(x, (int) y) + Integer.rotateRight((int) x, (int) y)
                + Long.compareUnsigned(x, y) + Integer.reverseBytes((int) x) + Math.floorMod(x, y | 1);
    }

    static long exact(int operation, long x, long y) {
        try {
            return switch (operation) {
                case 0 -> Math.addExact(x, y);
                case 1 -> Math.subtractExact((int) x, (int) y);
                case 2 -> Math.multiplyExact(x, y);
                case 3 -> Math.multiplyExact((int) x, (int) y);
                case 4 -> Math.negateExact(x);
                default -> Math.incrementExact((int) x);
            };
        } catch (ArithmeticException e) {
            return 12_345;
        }
    }

    /** The rotation keeps a repeated error in the top bits from cancelling itself out. */
    static long fold(long sum, long value) {
        return Long.rotateLeft(sum * 31 + value, 7);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int round = 0; round < HOT; round++) {
            long y = EDGES[round % EDGES.length];
            for (long x : EDGES) sum = fold(sum, bits(x) + pair(x, y) + exact(round % 6, sum >> 52, round & 1023));
        }
        System.out.println(sum);
        for (long x : EDGES) {
            long pairs = 0, exacts = 0, highErrors = 0;
            for (long y : EDGES) {
                pairs = fold(pairs, pair(x, y));
                for (int operation = 0; operation < 6; operation++) exacts = fold(exacts, exact(operation, x, y));
                highErrors |= Math.multiplyHigh(x, y) ^ BigInteger.valueOf(x).multiply(BigInteger.valueOf(y))
                        .shiftRight(64).longValue();
            }
            System.out.println(x + ": " + bits(x) + " " + plainBits(x) + " " + pairs + " " + exacts + " " + highErrors);
        }
    }
}
