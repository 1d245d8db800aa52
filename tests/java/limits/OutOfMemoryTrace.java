// An OutOfMemoryError says where it was thrown, even on a heap with no room left for the trace.
// flags: -Xmx16m
// modes: default interpreted
import java.util.Arrays;

public class OutOfMemoryTrace {
    static Object hoard;

    static void fill() {
        for (;;) hoard = new Object[] {hoard, new long[100]};
    }

    public static void main(String[] args) {
        for (int round = 0; round < 6; round++) {
            try {
                fill();
            } catch (OutOfMemoryError error) {
                hoard = null;
                System.out.println(error + (round < 2 ? Arrays.toString(error.getStackTrace()) : ""));
            }
        }
    }
}
