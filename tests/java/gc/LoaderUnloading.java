// Catches classes that are never unloaded, and classes unloaded too soon. 50,000 loaders pass through a small
// metaspace; a few are kept alive only by an instance, an array, a Class or a method handle.
// flags: -Xmx64m -XX:MaxMetaspaceSize=24m
// modes: default
// slow: interpreted compiled
// timeout: 400
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

public class LoaderUnloading {
    public static class Plugin implements IntUnaryOperator {
        static final int[] state = new int[100];

        public static int total() { return state[99]; }

        @Override public int applyAsInt(int x) { return state[99] += x; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static final List<Object> anchors = new ArrayList<>();
    static final List<WeakReference<Loader>> sampled = new ArrayList<>();

    static MethodHandle total(Class<?> type) throws ReflectiveOperationException {
        return MethodHandles.lookup().unreflect(type.getMethod("total")).asType(MethodType.methodType(int.class));
    }

    static long load(byte[] bytes, int i) throws ReflectiveOperationException {
        Loader loader = new Loader();
        Class<?> type = loader.define(bytes);
        IntUnaryOperator plugin = (IntUnaryOperator) type.getConstructor().newInstance();
        long sum = 0;
        for (int k = i % 1000 == 0 ? 30_000 : 2; k > 0; k--) sum += plugin.applyAsInt(i % 977 + k); // some get hot
        if (i % 100 == 0) sampled.add(new WeakReference<>(loader));
        if (i % 500 == 0) {
            anchors.add(switch (i / 500 % 4) {
                case 0 -> plugin;
                case 1 -> Array.newInstance(type, 0);
                case 2 -> type;
                default -> total(type);
            });
        }
        return sum;
    }

    static int totalOf(Object anchor) throws Throwable {
        if (anchor instanceof MethodHandle handle) return (int) handle.invokeExact();
        Class<?> type = anchor instanceof Class<?> c ? c : anchor.getClass();
        return (int) (type.isArray() ? type.getComponentType() : type).getMethod("total").invoke(null);
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes;
        try (InputStream in = LoaderUnloading.class.getResourceAsStream("LoaderUnloading$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        long sum = 0, statics = 0;
        for (int i = 0; i < 50_000; i++) sum += load(bytes, i);
        System.gc();
        System.gc();
        long alive = sampled.stream().filter(r -> r.get() != null).count();
        for (Object anchor : anchors) statics = statics * 31 + totalOf(anchor);
        System.out.println("sum " + sum + " statics " + statics);
        System.out.println("anchored " + anchors.size() + " alive " + alive + " of " + sampled.size());
    }
}
