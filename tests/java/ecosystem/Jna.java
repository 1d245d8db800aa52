// JNA calls the C library: strings, structures, varargs, errno, a callback into Java, and direct mapping.
// jars: jna
// needs: libjna-java
// modes: default
// slow: compiled stressed
import com.sun.jna.*;
import java.util.*;

public class Jna {
    public interface Comparison extends Callback {
        int compare(Pointer a, Pointer b);
    }

    @Structure.FieldOrder({"quotient", "remainder"})
    public static class Division extends Structure implements Structure.ByValue {
        public int quotient, remainder;
    }

    public interface LibC extends Library {
        long strlen(String text);

        Division div(int dividend, int divisor);

        int snprintf(byte[] buffer, long size, String format, Object... values);

        int chdir(String path) throws LastErrorException;

        void qsort(Pointer base, long count, long size, Comparison comparison);
    }

    static class LibM {
        static { Native.register("m"); }

        static native double ldexp(double value, int exponent);
    }

    public static void main(String[] args) {
        System.setProperty("jna.tmpdir", ".");
        LibC c = Native.load("c", LibC.class);
        System.out.println("strlen " + c.strlen("größe"));
        Division division = c.div(47, 5);
        System.out.println("div " + division.quotient + " " + division.remainder);
        byte[] buffer = new byte[64];
        c.snprintf(buffer, buffer.length, "%s %05d %.3f", "snprintf", 42, Math.PI);
        System.out.println(Native.toString(buffer));
        try {
            System.out.println("chdir " + c.chdir("no-such-folder"));
        } catch (LastErrorException error) {
            System.out.println("errno " + error.getErrorCode());
        }
        int[] numbers = new Random(1).ints(2_000, 0, 100_000).toArray();
        try (Memory memory = new Memory(4L * numbers.length)) {
            memory.write(0, numbers, 0, numbers.length);
            c.qsort(memory, numbers.length, 4, (a, b) -> Integer.compare(a.getInt(0), b.getInt(0)));
            System.out.println("qsort " + Arrays.toString(memory.getIntArray(0, 6)));
        }
        double sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += LibM.ldexp(i, i % 8);
        }
        System.out.println("ldexp " + sum);
    }
}
