// stress: 500
/** Arguments of every kind cross between the tiers, in registers and on the stack, in both directions. */
public class Arguments {
    static double wide(int a, long b, float c, double d, String e, byte f, long g, double h, float i, Object j,
            int k, int l, long m, char n, short o, double p, double q, double r, float s, double t, String u,
            boolean v, float w, long x) {
        double sum = a + 2 * b + 3 * c + 4 * d + 5 * e.length() + 6 * f + 7 * g + 8 * h + 9 * i
            + 10 * j.toString().length() + 11 * k + 12 * l + 13 * m + 14 * n + 15 * o + 16 * p + 17 * q + 18 * r
            + 19 * s + 20 * t + 21 * u.length() + (v ? 22 : 0) + 23 * w + 24 * x;
        return a % 997 == 996 ? sum + rare(x, w, u, t, a, e, b, g, m, k, l, j, f, n, o) : sum;
    }

    static float rare(long a, float b, String c, double d, int e, String f, long g, long h, long i, int j, int k,
            Object l, byte m, char n, short o) {
        return (float) (a + b * c.length() + d * e + f.length() + g - h + i * j - k + l.toString().length() + m + n - o);
    }

    public static void main(String[] args) {
        double sum = 0;
        for (int i = 0; i < 5000; i++) {
            sum += wide(i, 1L << 33, 0.5f, i * 0.25, "five", (byte) -6, -7, 8, 9, "j" + i, 11, -i, 13, 'n',
                (short) -15, 16, 17, 18, 19, 20, "twenty-one", i % 2 == 0, 23, -24L * i);
            sum += StrictMath.atan2(i, 3);
        }
        System.out.println(sum);
    }
}
