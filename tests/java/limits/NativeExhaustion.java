// Catches limits outside the heap that are ignored, fatal or permanent: metaspace and direct memory are each
// filled until OutOfMemoryError, emptied, and filled again about as far.
// flags: -Xmx256m -XX:MaxMetaspaceSize=16m -XX:MaxDirectMemorySize=16m
// timeout: 300
// modes: default
// slow: interpreted
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

public class NativeExhaustion {
    public static class Filler {
        long a, b, c;

        @Override public int hashCode() { return (int) (a + b + c) + 4242; }

        @Override public String toString() { return "filler"; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static int count;

    static OutOfMemoryError fill(Callable<Object> allocator) throws Exception {
        List<Object> hoard = new ArrayList<>();
        try {
            for (count = 0; count < 100_000; count++) hoard.add(allocator.call());
            throw new AssertionError("the limit is not enforced");
        } catch (OutOfMemoryError e) {
            hoard.clear();
            System.gc();
            return e;
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = NativeExhaustion.class.getResourceAsStream("NativeExhaustion$Filler.class")) {
            bytes = in.readAllBytes();
        }
        int first = 0;
        for (int round = 0; round < 5; round++) {
            String message = fill(() -> new Loader().define(bytes)).getMessage();
            if (round == 0) first = count;
            Object filler = new Loader().define(bytes).getConstructor().newInstance();
            System.out.println(message + ": room came back " + (count > 200 && count > first / 2) + ", "
                    + filler + " " + filler.hashCode());
        }
        for (int size : new int[] {1 << 20, 100_000, 17 << 20}) {
            String type = fill(() -> ByteBuffer.allocateDirect(size)).getClass().getName();
            System.out.println(type + " after " + count + " direct buffers of " + size);
        }
    }
}
