// releases: 21 25
// modes: interpreted quick compiled
// stock: no
// stdout: ^kept while parked: true\nsum 141006, unloaded afterwards: true$
// flags: -Xmx64m
// flags: -Xmx64m -XX:+ExplicitGCInvokesConcurrent
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;

/** A class and its code stay for as long as a parked frame needs them, and no longer. */
public class FrozenClasses {
    public static final Semaphore gate = new Semaphore(0);
    public static volatile boolean blocks;

    public static class Shape {
        public int area() { return 1; }
    }

    public static class Circle extends Shape {
        @Override public int area() { return 1000; }
    }

    public static Shape shape = new Shape();

    public static class Plugin implements Consumer<IntBinaryOperator[]> {
        static final int[] TABLE = {3, 5, 7};

        /** Once it blocks, its frame is all that is left of the class: it has no receiver. */
        static int work(int index) {
            int before = shape.area();
            pause();
            return before + shape.area() + TABLE[index];
        }

        @Override public void accept(IntBinaryOperator[] out) { out[0] = (a, b) -> work(a); }
    }

    /** It yields in every call, so that no compiler leaves that out. */
    public static void pause() {
        if (!blocks) gate.release();
        Thread.yield();
        gate.acquireUninterruptibly();
    }

    static final class Loader extends ClassLoader {
        Class<?> define() throws Exception {
            try (InputStream in = FrozenClasses.class.getResourceAsStream("FrozenClasses$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    static final IntBinaryOperator[] operator = new IntBinaryOperator[1];

    @SuppressWarnings("unchecked")
    static WeakReference<ClassLoader> load() throws Exception {
        Loader loader = new Loader();
        ((Consumer<IntBinaryOperator[]>) loader.define().getConstructor().newInstance()).accept(operator);
        return new WeakReference<>(loader);
    }

    static IntBinaryOperator take() {
        IntBinaryOperator taken = operator[0];
        operator[0] = null;
        return taken;
    }

    public static void main(String[] args) throws Exception {
        WeakReference<ClassLoader> loader = load();
        int[] sum = {0};
        Thread thread = Thread.startVirtualThread(() -> {
            for (int i = 0; i < 20_000; i++) sum[0] += operator[0].applyAsInt(i % 3, 0);
            blocks = true;
            sum[0] += take().applyAsInt(2, 0);
        });
        while (!blocks || thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        shape = (Shape) Class.forName("FrozenClasses$Circle").getConstructor().newInstance();
        for (int i = 0; i < 3; i++) System.gc();
        System.out.println("kept while parked: " + !loader.refersTo(null));
        gate.release();
        thread.join();
        for (int i = 0; i < 10 && !loader.refersTo(null); i++) System.gc();
        System.out.println("sum " + sum[0] + ", unloaded afterwards: " + loader.refersTo(null));
    }
}
