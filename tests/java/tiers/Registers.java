// More live values than there are registers, rotated through phis and arguments, and kept across calls and collections.
// modes: quick compiled
// flags: -Xmn2m
public class Registers {
    static Object sink;

    static long rotateNumbers(int n, long seed) {
        long a = seed, b = 2, c = 3, d = 5, e = 7, f = 11, g = 13, h = 17;
        int i = 19, j = 23, k = 29, l = 31, m = 37, o = 41, p = 43, q = 47;
        double r = 0.5, s = 1.5, t = 2.5;
        float u = 3.5f, v = 4.5f;
        for (int round = 0; round < n; round++) {
            long oldA = a;
            int oldI = i;
            double oldR = r;
            float oldU = u;
            a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = oldA;
            i = j; j = k; k = l; l = m; m = o; o = p; p = q; q = oldI;
            r = s; s = t; t = oldR;
            u = v; v = oldU;
            switch (round % 7) {
                case 0 -> a += b / (j | 1) + c % (k | 1);
                case 1 -> i ^= (int) (d << l) + (m >>> o);
                case 2 -> r = r * 0.5 + u % 3;
                case 3 -> e += Math.multiplyHigh(f * 0x9e3779b97f4a7c15L, g);
                case 4 -> sink = new int[p & 63];
                default -> { }
            }
        }
        return a + 3 * b + 5 * c + 7 * d + 11 * e + 13 * f + 17 * g + 19 * h + 23 * i + 29 * j + 31 * k + 37 * l
                + 41 * m + 43 * o + 47 * p + 53 * q + (long) (r + 2 * s + 4 * t + 8 * u + 16 * v);
    }

    /** Fourteen integer arguments leave three on the stack. */
    static long rotateArguments(int depth, String a, String b, String c, String d, long e, long f, long g, int h,
            int i, int j, int k, String l, String m, double x, double y) {
        if (depth == 0) return (a + b + c + d + l + m).hashCode() + e + 3 * f + 5 * g + 7 * h + 11 * i + 13 * j + 17 * k + (long) (x - y);
        long below = rotateArguments(depth - 1, m, a, b, new String(c), g, e, f, k, h, i, j, d, l, y, x);
        return below * 31 + a.charAt(0) + m.charAt(0) + g + k + (long) y;
    }

    static long divideByConstants(long x) {
        int y = (int) x;
        long ints = y / 2 + 3L * (y % 2) + 5L * (y / 7) + 7L * (y % -7) + 11L * (y / -10) + 13L * (y / Integer.MAX_VALUE)
                + 17L * (y % Integer.MIN_VALUE) + 19L * (y / Integer.MIN_VALUE) + 23L * (y / 641);
        return ints + x / 3 + 3 * (x % 1_000_000_007L) + 5 * (x / -8) + 7 * (x / Long.MAX_VALUE) + 11 * (x % Long.MIN_VALUE)
                + 13 * (x / Long.MIN_VALUE) + 17 * (x / -274_177L);
    }

    public static void main(String[] args) {
        Drill.run("numbers", n -> rotateNumbers(n, n * 77L), 0, 1, 1000, -5);
        Drill.run("arguments", n -> rotateArguments(n & 15, "a", "b", "c", "d", 1, 2, n, 4, 5, 6, 7, "l", "m", 8.5, n), 99);
        Drill.run("quotients", n -> divideByConstants(n * 0x9e3779b97f4a7c15L) + divideByConstants(Long.MIN_VALUE + n)
                + divideByConstants(Integer.MAX_VALUE - 32L + n) + divideByConstants(n - 32), -1, 64);
    }
}
