// modes: default quick compiled
// slow: interpreted
// timeout: 300
import java.util.Arrays;

/** Loops warmed up on distinct arrays are then given the same array twice, at every small distance. */
public class OverlappingArrays {
    static final int HOT = 900_000;
    static final int SIZE = 160;

    static void add(int[] to, int at, int[] from, int start, int count) {
        for (int i = 0; i < count; i++) to[at + i] += from[start + i];
    }

    static void copy(byte[] to, int at, byte[] from, int start, int count) {
        for (int i = 0; i < count; i++) to[at + i] = from[start + i];
    }

    static void blendDown(double[] to, int at, double[] from, int start, int count) {
        for (int i = count - 1; i >= 0; i--) to[at + i] = to[at + i] * 0.5 + from[start + i];
    }

    /** from[start] looks loop-invariant but may be one of the elements written. */
    static void offset(long[] to, int at, long[] from, int start, int count) {
        for (int i = 0; i < count; i++) to[at + i] += from[start] + 1;
    }

    /** Arrays of different static types can still be one array. */
    static void move(Object[] to, int at, String[] from, int start, int count) {
        for (int i = 0; i < count; i++) to[at + i] = from[start + i];
    }

    static final class Data {
        final int[] ints = new int[SIZE];
        final byte[] bytes = new byte[SIZE];
        final double[] doubles = new double[SIZE];
        final long[] longs = new long[SIZE];
        final String[] strings = new String[SIZE];

        Data() {
            for (int i = 0; i < SIZE; i++) {
                doubles[i] = longs[i] = ints[i] = bytes[i] = (byte) (i * 37 + 11);
                strings[i] = Integer.toString(i);
            }
        }

        void absorb(int at, Data from, int start, int count) {
            add(ints, at, from.ints, start, count);
            copy(bytes, at, from.bytes, start, count);
            blendDown(doubles, at, from.doubles, start, count);
            offset(longs, at, from.longs, start, count);
            move(strings, at, from.strings, start, count);
        }

        public String toString() {
            return Arrays.hashCode(ints) + " " + Arrays.hashCode(bytes) + " " + Arrays.hashCode(doubles)
                    + " " + Arrays.hashCode(longs) + " " + Arrays.hashCode(strings);
        }
    }

    public static void main(String[] args) {
        Data target = new Data(), source = new Data();
        for (int i = 0; i < HOT; i++) target.absorb(i & 15, source, i >> 4 & 15, 100 + i % 29);
        System.out.println(target);
        for (int distance = -33; distance <= 33; distance++) {
            Data data = new Data();
            data.absorb(33 + distance, data, 33, 91);
            System.out.println(distance + ": " + data);
        }
    }
}
