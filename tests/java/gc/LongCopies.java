// Catches a long copy, fill or clone that holds up safepoints, or that goes wrong when the heap moves under it.
// Thread.getAllStackTraces stops the world, so it finds a thread within a native method only if that polls.
// modes: interpreted quick compiled
// stock: no
// flags: -Xmx400m -XX:+UnlockDiagnosticVMOptions -XX:+VerifyAfterGC
// flags: -Xmx400m -XX:+UnlockDiagnosticVMOptions -XX:+VerifyAfterGC -XX:G1HeapRegionSize=16m -XX:+ExplicitGCInvokesConcurrent
import java.io.*;
import java.lang.reflect.Field;
import java.nio.*;
import java.util.*;
import sun.misc.Unsafe;

public class LongCopies {
    static final int LENGTH = 1_500_003;
    static volatile boolean isOver;

    static void check(boolean condition, String what) {
        if (!condition) throw new AssertionError(what);
    }

    static void copyInts(int[] source, int from, int[] target, int to, int count) {
        System.arraycopy(source, from, target, to, count);
    }

    static void copyObjects(Object[] source, Object[] target, int count) {
        System.arraycopy(source, 0, target, 0, count);
    }

    static int[] rising() {
        int[] numbers = new int[LENGTH];
        for (int i = 0; i < LENGTH; i += 1009) numbers[i] = i;
        return numbers;
    }

    static void checkShifted(int[] numbers, int shift, String what) {
        for (int i = 1009; i < LENGTH - 1009; i += 1009) check(numbers[i + shift] == i && numbers[i + shift + 1] == 0, what);
    }

    static void checkResults(Unsafe unsafe) {
        for (int shift : new int[] {-3, 5}) {
            int[] numbers = rising();
            copyInts(numbers, 10, numbers, 10 + shift, LENGTH - 20);
            checkShifted(numbers, shift, "arraycopy");
            numbers = rising();
            long base = Unsafe.ARRAY_INT_BASE_OFFSET + 40;
            unsafe.copyMemory(numbers, base, numbers, base + 4 * shift, 4L * (LENGTH - 20));
            checkShifted(numbers.clone(), shift, "copyMemory and clone");
            unsafe.setMemory(numbers, base, 4L * (LENGTH - 20), (byte) -1);
            check(numbers[9] == 0 && numbers[10] == -1 && numbers[LENGTH - 11] == -1 && numbers[LENGTH - 10] == 0, "setMemory");
        }
        IntBuffer swapped = ByteBuffer.allocateDirect(4 * LENGTH).order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(rising());
        for (int i = 0; i < LENGTH; i += 1009) check(swapped.get(i) == i, "copySwapMemory");

        Object[] objects = new Object[LENGTH];
        for (int i = 0; i < LENGTH; i += 1009) objects[i] = Integer.toString(i);
        objects[LENGTH - 2] = 1;
        objects[LENGTH - 1] = "beyond";
        Object[] copy = new Object[LENGTH];
        copyObjects(objects.clone(), copy, LENGTH);
        String[] strings = new String[LENGTH];
        try {
            System.arraycopy(copy, 0, strings, 0, LENGTH);
            check(false, "no ArrayStoreException");
        } catch (ArrayStoreException expected) {
            check(strings[LENGTH - 1] == null, "a copy past the misfit");
        }
        for (int i = 0; i < LENGTH; i += 1009) check(strings[i].equals(Integer.toString(i)), "references");
    }

    /** The library's natives get and set whole regions of these arrays and of this string. */
    static void checkRegions() throws IOException {
        byte[] bytes = new byte[2 * LENGTH], read = new byte[bytes.length];
        new Random(1).nextBytes(bytes);
        try (RandomAccessFile file = new RandomAccessFile("bytes", "rw")) {
            file.write(bytes, 3, bytes.length - 3);
            file.seek(0);
            file.readFully(read, 1, read.length - 3);
        }
        check(Arrays.equals(bytes, 3, bytes.length, read, 1, read.length - 2), "array regions");
        String name = "a\u00e9\u20ac".repeat(LENGTH / 3) + "/end";
        try {
            Class.forName(name);
            check(false, "no ClassNotFoundException");
        } catch (ClassNotFoundException expected) {
            check(expected.getMessage().equals(name), "a string's region");
        }
    }

    static void expectToStopIn(String method, Runnable operation) throws Exception {
        isOver = false;
        Thread worker = new Thread(() -> {
            while (!isOver) operation.run();
        });
        worker.start();
        for (int looks = 0; !isOver; looks++) {
            StackTraceElement[] frames = Thread.getAllStackTraces().get(worker);
            isOver = frames.length > 0 && frames[0].getMethodName().equals(method);
            check(looks < 2000, "never stopped in " + method);
        }
        worker.join();
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        int[] few = new int[4];
        Object[] some = new Object[4];
        for (int i = 0; i < 30_000; i++) {
            copyInts(few, 0, few, 1, 3);
            copyObjects(some, some, 3);
        }

        Thread collector = new Thread(() -> {
            while (!isOver) {
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(200_000);
            }
        });
        collector.start();
        for (int round = 0; round < 2; round++) checkResults(unsafe);
        checkRegions();
        isOver = true;
        collector.join();

        for (int i = 0; i < 30_000; i++) copyInts(few, 0, few, 1, 3);
        int[] many = new int[10_000_000];
        Object[] references = new Object[many.length];
        long base = Unsafe.ARRAY_INT_BASE_OFFSET, size = 4L * many.length - 4;
        expectToStopIn("arraycopy", () -> copyInts(many, 0, many, 1, many.length - 1));
        expectToStopIn("arraycopy", () -> copyObjects(references, references, references.length));
        expectToStopIn("copyMemory0", () -> unsafe.copyMemory(many, base, many, base + 4, size));
        expectToStopIn("setMemory0", () -> unsafe.setMemory(many, base, size, (byte) 1));
    }
}
