// Catches an allocation path that crashes, hangs or leaks when the heap is full, a supply of preallocated
// errors that runs dry, and size arithmetic that overflows for over-long arrays.
// flags: -Xmx16m
// timeout: 400
// modes:
// slow: default interpreted
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.Callable;

public class HeapExhaustion {
    record Link(Object value, Link next) {}

    static final long[] TEMPLATE = new long[300];
    static Link hoard;

    static void exhaust(String name, Callable<Object> allocator) throws Exception {
        int caught = 0;
        long recovered = 0;
        for (int round = 0; round < 3; round++) {
            try {
                while (true) hoard = new Link(allocator.call(), hoard);
            } catch (OutOfMemoryError e) {
                hoard = null;
                caught++;
            }
            for (int i = 0; i < 1000; i++) hoard = new Link(new byte[8000], hoard); // half the heap is back
            for (; hoard != null; hoard = hoard.next) recovered += ((byte[]) hoard.value).length;
        }
        System.out.println(name + ": caught " + caught + " recovered " + recovered);
    }

    static void refuse(String name, Callable<Object> allocator) throws Exception {
        try {
            System.out.println(name + ": length " + Array.getLength(allocator.call()));
        } catch (OutOfMemoryError | NegativeArraySizeException e) {
            System.out.println(name + ": " + e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        exhaust("objects", Object::new);
        exhaust("arrays", () -> new int[200]);
        exhaust("large arrays", () -> new byte[700_000]);
        exhaust("multianewarray", () -> new short[10][10][10]);
        exhaust("clone", TEMPLATE::clone);
        exhaust("reflection", () -> Array.newInstance(String.class, 20, 20));
        exhaust("stack traces", () -> new Exception().getStackTrace());
        for (int n : new int[] {1 << 28, 1 << 29, (1 << 29) + 1, 1 << 30, Integer.MAX_VALUE - 8, Integer.MAX_VALUE,
                -1, Integer.MIN_VALUE, 3}) {
            refuse("byte " + n, () -> new byte[n]);
            refuse("long " + n, () -> new long[n]);
            refuse("Object " + n, () -> new Object[n]);
            refuse("copyOf " + n, () -> Arrays.copyOf(new String[1], n));
            refuse("2 by " + n, () -> new int[2][n]);
            refuse("0 by " + n, () -> new int[0][n]);
        }
    }
}
