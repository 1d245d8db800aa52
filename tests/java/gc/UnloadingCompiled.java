// One concurrent cycle frees a class whose methods were compiled. If it took two, metadata would keep outgrowing the
// threshold that the first one sets.
// flags: -XX:+ExplicitGCInvokesConcurrent
// kiln: -XX:CompileCommand=compileonly,*Plugin::*
// modes: quick compiled
// stock: no
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

public class UnloadingCompiled {
    public static class Plugin implements IntUnaryOperator {
        static final int[] state = new int[1];

        @Override public int applyAsInt(int x) { return state[0] += x; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static IntUnaryOperator heated() throws Exception {
        byte[] bytes = UnloadingCompiled.class.getResourceAsStream("UnloadingCompiled$Plugin.class").readAllBytes();
        var plugin = (IntUnaryOperator) new Loader().define(bytes).getConstructor().newInstance();
        for (int i = 0; i < 30_000; i++) plugin.applyAsInt(1);
        return plugin;
    }

    public static void main(String[] args) throws Exception {
        IntUnaryOperator kept = heated();
        var dropped = new WeakReference<>(heated().getClass());
        System.gc();
        if (!dropped.refersTo(null)) throw new AssertionError("the class outlived a cycle");
        if (kept.applyAsInt(1) != 30_001) throw new AssertionError("the live class lost its state");
    }
}
