// modes: default quick compiled
// slow: interpreted
// timeout: 300
import java.util.Arrays;

/** Loops whose range checks a compiler hoists, given bounds that overflow or overrun: earlier stores must still happen. */
public class RangeChecks {
    static final int HOT = 2_000_000;
    static final int MAX = Integer.MAX_VALUE, MIN = Integer.MIN_VALUE;

    interface Loop { void run(int[] a, int from, int to, int offset); }

    static void upward(int[] a, int from, int to, int offset) {
        for (int i = from; i < to; i++) a[i + offset] += i;
    }

    static void inclusive(int[] a, int from, int to, int offset) {
        for (int i = from; i <= to; i++) a[i + offset] += i;
    }

    static void strided(int[] a, int from, int to, int offset) {
        for (int i = from; i < to; i += 3) a[i + offset] += i;
    }

    static void downward(int[] a, int from, int to, int offset) {
        for (int i = to - 1; i >= from; i -= 2) a[i + offset] += i;
    }

    static void scaled(int[] a, int from, int to, int offset) {
        for (int i = from; i < to; i++) a[2 * (i + offset) + 1] ^= a[i + offset] + i;
    }

    static void wide(int[] a, int from, int to, int offset) {
        for (long i = from; i < to; i++) a[(int) i + offset] += (int) i;
    }

    /** From, to and offset, for an array of 64. */
    static final int[][] EDGES = {
        {MAX - 20, MAX, 20 - MAX}, {MIN, MIN + 21, MIN}, {0, 65, 0}, {-1, 30, 0}, {0, MAX, 0}, {5, 5, 1000},
        {0, 30, MAX}, {10, 40, 30}, {MIN, 20, 0}, {30, 10, 0}, {MIN + 3, MIN + 9, 0},
    };

    static int attempt(Loop loop, int[] edge) {
        int[] a = new int[64];
        try {
            loop.run(a, edge[0], edge[1], edge[2]);
            return Arrays.hashCode(a) * 2;
        } catch (ArrayIndexOutOfBoundsException e) {
            return Arrays.hashCode(a) * 2 + 1;
        }
    }

    public static void main(String[] args) {
        Loop[] loops = {RangeChecks::upward, RangeChecks::inclusive, RangeChecks::strided, RangeChecks::downward,
                RangeChecks::scaled, RangeChecks::wide};
        int[] a = new int[64];
        long sum = 0;
        // The edges come back between stretches of good calls, so recompiled versions meet them too.
        for (int stretch = 0; stretch < EDGES.length; stretch++) {
            for (int i = 0; i < (stretch == 0 ? HOT : HOT / 10); i++) {
                for (Loop loop : loops) loop.run(a, i & 3, 28, i >> 2 & 3);
            }
            for (Loop loop : loops) {
                System.out.print(attempt(loop, EDGES[stretch]) + " ");
                for (int[] edge : EDGES) sum = sum * 31 + attempt(loop, edge);
            }
            System.out.println(sum + " " + Arrays.hashCode(a));
        }
    }
}
