// Catches mistakes with arrays that span regions: sizes at the region boundaries, memory handed out again
// without being zeroed, dead arrays that are not reclaimed, and free regions that are never joined up.
// flags: -Xmx128m
// modes: default
// slow: interpreted compiled
// timeout: 300
import java.util.Arrays;
import java.util.SplittableRandom;

public class Humongous {
    static final int MB = 1 << 20;

    static byte[] allocate(int size, int mark) {
        byte[] array = new byte[size];
        expect(array, 0);
        Arrays.fill(array, (byte) mark);
        return array;
    }

    static long expect(byte[] array, int mark) {
        for (int i = array.length - 1; i >= 0; i -= 509) {
            if (array[i] != (byte) mark) throw new AssertionError("byte " + i + " of " + array.length);
        }
        return (long) array.length * array[0];
    }

    static long boundaries() {
        long sum = 0;
        for (int edge : new int[] {MB / 4, MB / 2, MB, 2 * MB, 4 * MB}) {
            byte[] previous = allocate(1, 1);
            for (int size = edge - 40; size <= edge + 8; size++) {
                byte[] next = allocate(size, size);
                sum += expect(previous, previous.length);
                previous = next;
            }
        }
        return sum;
    }

    static long churn() {
        SplittableRandom random = new SplittableRandom(2);
        byte[][] live = new byte[10][];
        int[][] small = new int[2000][];
        long sum = 0;
        for (int i = 0; i < 600; i++) {
            int slot = random.nextInt(live.length);
            if (live[slot] != null) sum += expect(live[slot], slot + 1);
            live[slot] = null;
            live[slot] = allocate(random.nextInt(MB / 3, 5 * MB), slot + 1);
            for (int k = 0; k < 50; k++) small[random.nextInt(small.length)] = new int[random.nextInt(500)];
        }
        return sum;
    }

    /** Leaves a few small survivors all over the heap, then needs half of the heap in one piece. */
    static long afterFragmentation() {
        byte[][] pieces = new byte[20_000][];
        for (int i = 0; i < pieces.length; i++) pieces[i] = allocate(4096, i);
        System.gc();
        for (int i = 0; i < pieces.length; i++) if (i % 50 != 0) pieces[i] = null;
        long sum = expect(allocate(64 * MB, 7), 7);
        for (int i = 0; i < pieces.length; i += 50) sum += expect(pieces[i], i);
        return sum;
    }

    public static void main(String[] args) {
        System.out.println("boundaries " + boundaries());
        System.out.println("churn " + churn());
        for (int i = 0; i < 3; i++) System.out.println("after fragmentation " + afterFragmentation());
    }
}
