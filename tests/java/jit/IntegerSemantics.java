// modes: default quick compiled
// slow: interpreted
// timeout: 300
/** Integer operations that Java defines and LLVM leaves undefined: long shifts, MIN_VALUE / -1, overflow; and narrowing. */
public class IntegerSemantics {
    static final int HOT = 150_000;
    static final long[] EDGES = {0, 1, -1, 31, 32, 33, 64, -65, 0x80, 0xFFFF, Integer.MAX_VALUE, Integer.MIN_VALUE,
            Long.MAX_VALUE, Long.MIN_VALUE};
    static final String[] NAMES = {"shifts", "division", "constants", "overflow", "narrowing"};
    static byte byteField;
    static char charField;
    static boolean flag;

    static long shifts(int a, int n, long wide) {
        return (a << n) + 3L * (a >> n) + 5L * (a >>> n) + (wide << n) + 7 * (wide >> n) + 9 * (wide >>> n)
                + (a << n | a >>> -n) + (a << 32) + (wide >>> 65);
    }

    static long division(int a, int b, long x, long y) {
        return (b == 0 ? 0 : a / b + 3L * (a % b)) + (y == 0 ? 0 : 5 * (x / y) + 7 * (x % y));
    }

    static long constants(int a, long x) {
        return a / -1 + a % -1 + 3L * (a / 8) + 5L * (a % 8) + a / 7 + a / Integer.MIN_VALUE + x / -1 + x % 16 + x / -10;
    }

    /** Each of these folds to a constant if overflow is assumed not to happen. */
    static long overflow(int a, int b, long x) {
        return (a + 1 > a ? 1 : 0) | (a * 2 / 2 == a ? 2 : 0) | (Math.abs(a) >= 0 ? 4 : 0) | (a < 0 && -a < 0 ? 8 : 0)
                | (a - b < 0 == a < b ? 16 : 0) | (x - 1 < x ? 32 : 0) | ((long) (a + b) == (long) a + b ? 64 : 0)
                | (Math.abs(x) >= 0 ? 128 : 0) | (a * a >= 0 ? 256 : 0);
    }

    static byte asByte(int a) { return (byte) a; }
    static char asChar(int a) { return (char) a; }

    static long narrowing(int a, int b) {
        byteField = (byte) a;
        byteField >>>= 1;
        charField = (char) b;
        charField -= a;
        flag = (a & 256) != 0;
        flag ^= b < 0;
        return byteField + 3L * charField + 5 * asByte(a * b) + 7 * asChar(asByte(b)) + (short) asChar(a) + (flag ? 11 : 0);
    }

    /** The rotation keeps a repeated error in the top bits from cancelling itself out. */
    static long fold(long sum, long value) {
        return Long.rotateLeft(sum * 31 + value, 7);
    }

    public static void main(String[] args) {
        long[] sums = new long[NAMES.length];
        for (int round = 0; round < HOT; round++) {
            for (long x : EDGES) {
                for (long y : EDGES) {
                    int a = (int) x, b = (int) y;
                    sums[0] = fold(sums[0], shifts(a, b, x));
                    sums[1] = fold(sums[1], division(a, b, x, y));
                    sums[2] = fold(sums[2], constants(a, y));
                    sums[3] = fold(sums[3], overflow(a, b, x));
                    sums[4] = fold(sums[4], narrowing(a, b));
                }
            }
        }
        for (int i = 0; i < sums.length; i++) System.out.println(NAMES[i] + " " + sums[i]);
        int steps = 0;
        for (int i = 1; i > 0; i += 64) steps++; // Ends only by overflowing.
        System.out.println(steps);
    }
}
