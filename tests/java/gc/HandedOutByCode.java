// An object that only compiled code names survives if the code hands it to the program during concurrent marking, and
// is freed before marking ends. The object is a folded constant whose field has since been overwritten.
// flags: -XX:+ExplicitGCInvokesConcurrent -Dcallee=false
// flags: -XX:+ExplicitGCInvokesConcurrent -Dcallee=true
// kiln: -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,*::handOut -XX:CompileCommand=dontinline,*Plugin::get
// modes: quick compiled
// stock: no
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.function.Supplier;
import sun.misc.Unsafe;

public class HandedOutByCode {
    public static class Plugin implements Supplier<Object> {
        static final int[] state = {42};

        @Override public Object get() { return state; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    // With a callee, the object is named by the code of a class that only the freed code keeps.
    static final boolean HAS_CALLEE = Boolean.getBoolean("callee");
    static final Object CONSTANT = newConstant();
    static final MutableCallSite SWITCH = new MutableCallSite(MethodHandles.constant(boolean.class, true));
    static final MethodHandle IS_ON = SWITCH.dynamicInvoker();
    static Object held;

    static Object newConstant() {
        if (!HAS_CALLEE) return new int[] {42};
        try (var file = HandedOutByCode.class.getResourceAsStream("HandedOutByCode$Plugin.class")) {
            return new Loader().define(file.readAllBytes()).getConstructor().newInstance();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    static Object handOut() throws Throwable {
        if (!(boolean) IS_ON.invokeExact()) return null;
        return HAS_CALLEE ? ((Supplier<?>) CONSTANT).get() : CONSTANT;
    }

    static WeakReference<Object> heat() throws Throwable {
        for (int i = 0; i < 30_000; i++) handOut();
        return new WeakReference<>(handOut());
    }

    static void overwriteConstant() throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        Field field = HandedOutByCode.class.getDeclaredField("CONSTANT");
        unsafe.putObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), newConstant());
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle off = MethodHandles.constant(boolean.class, false);
        SlowCycle.prepare();
        WeakReference<Object> watched = heat();
        overwriteConstant();

        Thread collector = SlowCycle.start();
        held = handOut();
        boolean isWatched = watched.refersTo(held);
        SWITCH.setTarget(off);
        collector.join();
        if (isWatched && watched.refersTo(null)) throw new AssertionError("an object in a static field was freed");
        if (((int[]) held)[0] != 42) throw new AssertionError("the object changed");
    }
}
