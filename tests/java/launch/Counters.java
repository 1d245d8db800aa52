// flags: --add-exports java.base/jdk.internal.perf=ALL-UNNAMED
// javac: --add-exports java.base/jdk.internal.perf=ALL-UNNAMED
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import jdk.internal.perf.Perf;

/** Counters are readable through their buffers, and are listed in the VM's own block. */
public class Counters {
    /** After JDK 17 the method takes no mode. */
    static ByteBuffer attach(Perf perf, int process) throws Throwable {
        try {
            return (ByteBuffer) (Runtime.version().feature() == 17
                    ? Perf.class.getMethod("attach", int.class, String.class).invoke(perf, process, "r")
                    : Perf.class.getMethod("attach", int.class).invoke(perf, process));
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    public static void main(String[] args) throws Throwable {
        Perf perf = Perf.getPerf();
        System.out.println(perf.createLong("test.count", 3, 1, 42).order(ByteOrder.nativeOrder()).getLong());
        ByteBuffer text = perf.createString("test.text", 3, 5, "hello", 20);
        System.out.println(text.capacity() + " " + (char) text.get(4) + " " + text.get(5));
        ByteBuffer block = attach(perf, 0);
        System.out.printf("%x %b%n", block.getInt(0), StandardCharsets.ISO_8859_1.decode(block).toString().contains("test.text"));
        try {
            perf.createLong("test.count", 3, 1, 0);
        } catch (IllegalArgumentException expected) {
            System.out.println("a name is taken once");
        }
        try {
            attach(perf, Integer.MAX_VALUE);
        } catch (IllegalArgumentException expected) {
            System.out.println("no such process");
        }
    }
}
