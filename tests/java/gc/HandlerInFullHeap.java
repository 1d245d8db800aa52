// A handler runs, and sees its objects whole, though compiled code never made them and the heap has run out.
// flags: -Xmx8m -XX:+UnlockDiagnosticVMOptions -XX:+VerifyBeforeGC
// modes: default quick compiled
// stock: no
// stdout: true
public class HandlerInFullHeap {
    record Link(byte[] load, Link next) {}

    static final class Tally {
        final int[] counts = new int[2];
        Link last;
    }

    static Link hoard;

    static boolean fill(int most) {
        Tally tally = new Tally();
        try {
            for (; tally.counts[1] < most; tally.counts[1]++) hoard = tally.last = new Link(new byte[100], hoard);
        } catch (OutOfMemoryError error) {
            int length = 0;
            for (; tally.last != null; tally.last = tally.last.next) length++;
            hoard = null;
            return length == tally.counts[1];
        }
        hoard = null;
        return false;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) fill(10);
        System.out.println(fill(Integer.MAX_VALUE));
    }
}
