// Catches dead classes that exhaust the class space with no collection, freed blocks that serve only their own size,
// and memory that stays committed once its classes are unloaded.
// modes: default
// stock: no
// flags: -XX:CompressedClassSpaceSize=16m -XX:MetaspaceSize=1g
// flags: -XX:CompressedClassSpaceSize=16m -XX:MetaspaceSize=1g -XX:+UseSerialGC
import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.management.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

public class ClassSpace {
    static final int CLASS = 0x21, INTERFACE = 0x601;

    /** A type with `count` methods that have no code, and nothing else. */
    static byte[] forge(int access, String name, String parent, int count) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE); out.writeInt(52); out.writeShort(6 + count);
        out.writeByte(1); out.writeUTF(name); out.writeByte(7); out.writeShort(1);
        out.writeByte(1); out.writeUTF(parent); out.writeByte(7); out.writeShort(3);
        out.writeByte(1); out.writeUTF("()I");
        for (int i = 0; i < count; i++) { out.writeByte(1); out.writeUTF("m" + i); }
        out.writeShort(access); out.writeShort(2); out.writeShort(4); out.writeInt(0); out.writeShort(count);
        for (int i = 0; i < count; i++) {
            out.writeShort(access == INTERFACE ? 0x401 : 0x101); out.writeShort(6 + i); out.writeShort(5); out.writeShort(0);
        }
        out.writeShort(0);
        return bytes.toByteArray();
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static byte[] childOfWidth(int width) throws Exception {
        MethodHandles.lookup().defineClass(forge(CLASS, "Wide" + width, "java/lang/Object", width));
        return forge(CLASS, "Child", "Wide" + width, 0);
    }

    static void check(boolean condition, Object detail) {
        if (!condition) throw new AssertionError(detail);
    }

    static int countUntilFull(byte[] child) {
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (true) kept.add(new Loader().define(child));
        } catch (OutOfMemoryError error) {
            int count = kept.size();
            kept.clear();
            check(error.getMessage().equals("Compressed class space"), error);
            return count;
        }
    }

    static long residentMegabytes() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) / 256;
    }

    /** Methods lie outside the class space, in arenas. */
    static void dropLargeClasses() throws IOException {
        byte[] bytes = forge(INTERFACE, "Large", "java/lang/Object", 300);
        List<Class<?>> kept = new ArrayList<>();
        for (int i = 0; i < 2000; i++) kept.add(new Loader().define(bytes));
        long loaded = residentMegabytes();
        kept.subList(0, kept.size() - 1).clear();
        System.gc();
        check(residentMegabytes() < loaded - 60, residentMegabytes() + " MB of " + loaded + " are still resident");
    }

    /** Interfaces take over the selectors of dead ones, beside others that are still called. */
    static void replaceInterfaces() throws Exception {
        Object[] proxies = new Object[4];
        Random random = new Random(1);
        for (int round = 0; round < 24; round++) {
            Loader loader = new Loader();
            Class<?> type = loader.define(forge(INTERFACE, "Service", "java/lang/Object", 1 + random.nextInt(9)));
            proxies[random.nextInt(proxies.length)] = Proxy.newProxyInstance(loader, new Class<?>[] {type, Comparable.class},
                    (proxy, method, arguments) -> method.getName().hashCode());
            System.gc();
            for (Object proxy : proxies)
                for (Method method : proxy == null ? new Method[0] : proxy.getClass().getInterfaces()[0].getMethods())
                    check(method.invoke(proxy).equals(method.getName().hashCode()), method);
        }
    }

    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(bean -> bean.getName().equals("Compressed Class Space")).findAny().orElseThrow();
        check(pool.getUsage().getMax() == 16 << 20, pool.getUsage());
        for (int width : new int[] {300, 1100, 5000}) {
            byte[] child = childOfWidth(width);
            int vtableBytes = 8 * width;
            for (int i = 0; i < (40 << 20) / vtableBytes; i++) new Loader().define(child);
            int count = countUntilFull(child);
            check(count * vtableBytes > 12 << 20 && count * vtableBytes < 16 << 20, count);
        }
        System.gc();
        check(pool.getUsage().getCommitted() < 2 << 20, pool.getUsage());
        dropLargeClasses();
        replaceInterfaces();
    }
}
