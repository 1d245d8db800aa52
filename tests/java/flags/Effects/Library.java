import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import sun.misc.Signal;

/** Prints what a program can tell of the flags that are about neither the heap nor the compiler. */
public class Library {
    static int[] nothing;

    static class Illegal {
        static int answer() { return 0x1234; }
    }

    /** Makes answer() return its int as a reference. */
    static byte[] spoil(byte[] bytes) {
        for (int i = 0; i + 3 < bytes.length; i++) {
            if (bytes[i] == 0x11 && bytes[i + 1] == 0x12 && bytes[i + 2] == 0x34) bytes[i + 3] = (byte) 0xb0;
        }
        return bytes;
    }

    static void attempt(java.util.concurrent.Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception | LinkageError error) {
            error.printStackTrace(System.out);
        }
    }

    public static void main(String[] args) throws Exception {
        attempt(() -> nothing.length);
        attempt(() -> "shared box " + (Integer.valueOf(1000) == Integer.valueOf(1000)));
        attempt(() -> Files.readString(Path.of("/proc/self/limits")));
        attempt(() -> Signal.handle(new Signal("TERM"), signal -> { }));
        byte[] illegal = spoil(Library.class.getResourceAsStream("Library$Illegal.class").readAllBytes());
        attempt(() -> MethodHandles.lookup().defineHiddenClass(illegal, true));
        attempt(() -> {
            Method query = Class.forName("jdk.internal.platform.CgroupMetrics").getDeclaredMethod("isUseContainerSupport");
            query.setAccessible(true);
            return "container support " + query.invoke(null);
        });
        Object lock = new Library();
        Runnable touch = () -> {
            synchronized (lock) { }
        };
        touch.run();
        new Thread(touch).start();
    }
}
