// Floating-point remainders, which take a short way when both operands are integers.
// modes: interpreted quick compiled
public class Remainders {
    static final double[] VALUES = {0.0, 1, 7, 21, 2.5, 1 << 24, 0x1p53 + 2, 0x1p63 - 1024, 0x1p63, 1e300,
            Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NaN};

    static long both(double a, double b) {
        return Double.doubleToLongBits(a % b) * 31 + Float.floatToIntBits((float) a % (float) b);
    }

    public static void main(String[] args) {
        for (double a : VALUES) {
            long digest = 0;
            for (double b : VALUES)
                for (int signs = 0; signs < 4; signs++)
                    digest = Long.rotateLeft(digest, 7) * 33 + both(signs < 2 ? a : -a, signs % 2 == 0 ? b : -b);
            System.out.println(digest);
        }
    }
}
