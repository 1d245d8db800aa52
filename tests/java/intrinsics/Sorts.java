// Arrays.sort and parallelSort on inputs of every shape and many lengths.
// modes: interpreted quick stressed
import java.util.Arrays;
import java.util.Random;

public class Sorts {
    static final Random RANDOM = Tally.RANDOM;
    static final long[] EXTREMES = {Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE, 0, -1};
    static final double[] ODD = {Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -Double.MIN_VALUE};

    static long element(int shape, int index, int length) {
        return switch (shape) {
            case 0 -> RANDOM.nextLong();
            case 1 -> RANDOM.nextInt(7) - 3;
            case 2 -> EXTREMES[RANDOM.nextInt(EXTREMES.length)];
            case 3 -> index;
            case 4 -> -index;
            case 5 -> Math.min(index, length - index);
            case 6 -> index % 9;
            case 7 -> RANDOM.nextInt(50) == 0 ? 0 : EXTREMES[1 + length % 2 * 2];
            default -> index < length * 9 / 10 ? index : RANDOM.nextInt(length);
        };
    }

    static void sort(int shape, int length, boolean inParallel) {
        int[] ints = new int[length];
        long[] longs = new long[length];
        float[] floats = new float[length];
        double[] doubles = new double[length];
        for (int i = 0; i < length; i++) {
            ints[i] = (int) (longs[i] = element(shape, i, length));
            floats[i] = (float) (doubles[i] = shape == 2 ? ODD[RANDOM.nextInt(ODD.length)] : longs[i] / 3.0);
        }
        int from = Math.min(length, RANDOM.nextInt(3)), end = Math.max(from, length - RANDOM.nextInt(3));
        if (inParallel) {
            Arrays.parallelSort(ints, from, end);
            Arrays.parallelSort(doubles, from, end);
        } else {
            Arrays.sort(ints, from, end);
            Arrays.sort(doubles, from, end);
        }
        Arrays.sort(longs, from, end);
        Arrays.sort(floats, from, end);
        for (int i = 0; i < length; i++)
            Tally.add(ints[i] + 3 * longs[i] + 5L * Float.floatToIntBits(floats[i]) + 7 * Double.doubleToLongBits(doubles[i]));
    }

    public static void main(String[] args) throws Exception {
        for (int shape = 0; shape < 9; shape++) {
            for (int length = 0; length < 700; length += 1 + length / 70 * 3) sort(shape, length, false);
            sort(shape, 9000, false);
            sort(shape, 20_000, true);
            Tally.print("shape " + shape);
        }
        sort(0, 300_000, false);
        Tally.print("more than a leaf call takes");
    }
}
