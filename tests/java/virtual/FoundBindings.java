// A VirtualMachineError clears a thread's scoped values. They are found again in its frames, be those interpreted,
// compiled or frozen. The class is a preview in Java 21, so it is reached by reflection.
// releases: 21 25
// modes: interpreted quick compiled
// flags: --add-opens=java.base/java.lang=ALL-UNNAMED -Xmx32m
import java.lang.reflect.Field;
import java.lang.reflect.Method;

public class FoundBindings {
    static final Object KEY;
    static final Method WHERE, RUN, OR_ELSE;
    static final Field BINDINGS;

    static {
        try {
            Class<?> scoped = Class.forName("java.lang.ScopedValue");
            KEY = scoped.getMethod("newInstance").invoke(null);
            WHERE = scoped.getMethod("where", scoped, Object.class);
            RUN = WHERE.getReturnType().getMethod("run", Runnable.class);
            OR_ELSE = scoped.getMethod("orElse", Object.class);
            BINDINGS = Thread.class.getDeclaredField("scopedValueBindings");
            BINDINGS.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void with(int value, Runnable action) { call(RUN, call(WHERE, null, KEY, value), action); }

    static Object get() { return call(OR_ELSE, KEY, "unbound"); }

    static void overflow() { overflow(); }

    static long[] hoard;

    static void fail(int depth, Runnable failure) {
        if (depth > 0) {
            fail(depth - 1, failure);
            return;
        }
        Object before = get();
        Thread.yield();
        try {
            failure.run();
        } catch (VirtualMachineError e) {
            try {
                boolean cleared = BINDINGS.get(Thread.currentThread()) == null;
                System.out.println(e.getClass().getSimpleName() + ": " + before + ", cleared " + cleared + ", " + get());
            } catch (IllegalAccessException denied) {
                throw new AssertionError(denied);
            }
        }
    }

    static void nest(Runnable failure) {
        with(1, () -> {
            with(2, () -> fail(100, failure));
            fail(100, failure);
        });
        fail(100, failure);
    }

    static void run() {
        for (int i = 0; i < 1000; i++) nest(() -> { });
        nest(FoundBindings::overflow);
        nest(() -> hoard = new long[10_000_000]);
    }

    public static void main(String[] args) throws Exception {
        run();
        Thread.ofPlatform().start(FoundBindings::run).join();
        Thread.startVirtualThread(FoundBindings::run).join();
    }
}
