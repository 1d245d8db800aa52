// Kiln's accessors give the results, the exceptions and the stack traces that the library's method handles do.
// releases: 21 25
// flags: -XX:-OmitStackTraceInFastThrow -Xmx64m
// flags: -XX:-OmitStackTraceInFastThrow -Xmx64m -XX:+IgnoreUnrecognizedVMOptions -XX:-UseCallSiteShortcuts
// modes: interpreted quick stressed compiled
// slow: compiled stressed
// javac: -nowarn
import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

public class Accessors {
    static final Object[] VALUES = {null, true, (byte) -1, (short) -2, 'c', -4, 5L << 32, 6.5f, 7.5, "text", new int[0]};
    static final String[] KINDS = {"", "Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double"};

    interface Shape {
        int sides();
        default String name() { return hidden() + sides(); }
        private String hidden() { return "sides "; }
        static Shape square() { return () -> 4; }
    }

    static class Calls {
        final String made;
        Calls() { made = "plain"; }
        private Calls(long j) { made = "long " + j; }
        Calls(CharSequence text) { made = "text " + text.length(); }
        Calls(int a, double b, String c, char d, long... e) { made = a + " " + b + c + d + e.length; }
        public String toString() { return made; }

        static boolean z(boolean z) { return !z; }
        static byte b(byte b) { return b; }
        static short s(short s) { return s; }
        static char c(char c) { return c; }
        static int i(int i) { return i; }
        static long j(long j) { return j; }
        static float f(float f) { return f; }
        static double d(double d) { return d; }
        static void text(CharSequence text) { }
        static int array(int[] array) { return array.length; }
        static String cast(Object object) { return (String) object; }
        static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
        private String secret() { return "secret"; }
        String open() { return "base"; }
    }

    static class Derived extends Calls {
        String secret() { return "no override"; }
        String open() { return "derived"; }
    }

    static class Fields {
        boolean z; byte b; short s; char c; int i; long j; float f; double d; CharSequence text;
        volatile long volatileJ; volatile String volatileText;
        static int staticI; static volatile Number staticNumber;
        final int finalI = Integer.parseInt("1"); final String finalText = new String("final");
        static final long CONSTANT = Long.parseLong("2"); static final Object SHARED = "shared";
    }

    record Fixed(int value, String text) { }

    static class Parent { int constructed = 1; }
    static class Stored extends Parent implements Serializable {
        static { trace("Stored", new Throwable()); }
        transient int skipped = 2;
    }

    static class ByMethod { static { trace("ByMethod", new Throwable()); } static void run() { } }
    static class ByConstructor { static { trace("ByConstructor", new Throwable()); } }
    static class ByField { static { trace("ByField", new Throwable()); } static int value; }
    static class Failing { static int value = Integer.parseInt("no"); static void run() { } }
    static class Early {
        static int value = 3;
        static { attempt("own field while initialising", () -> Early.class.getDeclaredField("value").get(null)); }
    }

    public static class Copy implements Supplier<Object> {
        private int count;
        public Object get() { return ++count; }
        private Copy same(Copy other) { return other; }
    }

    static void trace(String label, Throwable thrown) {
        for (Throwable t = thrown; t != null; t = t.getCause()) {
            System.out.println(label + ": " + t);
            for (StackTraceElement frame : t.getStackTrace()) {
                if (frame.getClassName().equals("Accessors")) break;
                System.out.println("    " + frame);
            }
        }
    }

    static void attempt(String label, Callable<Object> action) {
        try {
            Object result = action.call();
            System.out.println(label + " = " + (result == null ? null : result.getClass().getSimpleName() + " " + result));
        } catch (Throwable thrown) {
            trace(label, thrown);
        }
    }

    static Method method(Class<?> type, String name) {
        return Arrays.stream(type.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findFirst().get();
    }

    static String nameOf(Object value) { return value == null ? "null" : value.getClass().getSimpleName(); }

    static void calls() throws Exception {
        for (String name : "z b s c i j f d text array cast".split(" "))
            for (Object value : VALUES)
                attempt(name + "(" + nameOf(value) + ")", () -> method(Calls.class, name).invoke(null, new Object[] {value}));
        for (Object receiver : new Object[] {new Calls(), new Derived(), null, "text"})
            for (String name : List.of("secret", "open", "caller"))
                attempt(name + " on " + nameOf(receiver), () -> method(Calls.class, name).invoke(receiver));
        for (String name : List.of("sides", "name", "hidden"))
            attempt(name, () -> method(Shape.class, name).invoke(method(Shape.class, "square").invoke(null)));
        attempt("too many", () -> method(Calls.class, "i").invoke(null, 1, 2));
        attempt("too few", () -> method(Calls.class, "i").invoke(null));
        attempt("shared box", () -> method(Calls.class, "i").invoke(null, 7) == Integer.valueOf(7));
        attempt("native", () -> Object.class.getMethod("notify").invoke(new Object()));
        attempt("caller sensitive", () -> MethodHandles.class.getMethod("lookup").invoke(null));

        for (Class<?> type : List.of(long.class, CharSequence.class))
            for (Object value : VALUES)
                attempt("new(" + nameOf(value) + ")", () -> Calls.class.getDeclaredConstructor(type).newInstance(new Object[] {value}));
        Constructor<?> wide = Calls.class.getDeclaredConstructor(int.class, double.class, String.class, char.class, long[].class);
        attempt("wide", () -> wide.newInstance('a', 2, "c", 'd', new long[3]));
        attempt("wide, one wrong", () -> wide.newInstance(1, 2, 3, 'd', new long[3]));
        attempt("wide, too few", () -> wide.newInstance());
    }

    /** Calls a method of Field, with no InvocationTargetException around what it throws. */
    static Object access(Field field, String name, Object... arguments) throws Exception {
        try {
            return method(Field.class, name).invoke(field, arguments);
        } catch (InvocationTargetException e) {
            throw (Exception) e.getCause();
        }
    }

    static void fields(Object owner, boolean isAccessible) {
        Field[] fields = owner.getClass().getDeclaredFields();
        Arrays.sort(fields, Comparator.comparing(Field::getName));
        for (Field field : fields) {
            field.setAccessible(isAccessible);
            String name = field.getName();
            for (Object value : VALUES)
                attempt(name + " to " + nameOf(value), () -> { field.set(owner, value); return field.get(owner); });
            for (Object stranger : new Object[] {null, "text"}) {
                attempt(name + " of " + stranger, () -> field.get(stranger));
                attempt(name + " of " + stranger + " set", () -> { field.set(stranger, field.get(owner)); return null; });
                attempt(name + " of " + stranger + " setByte", () -> { field.setByte(stranger, (byte) 1); return null; });
            }
            for (int i = 1; i < KINDS.length && isAccessible; i++) {
                String kind = KINDS[i];
                Object value = VALUES[i];
                attempt(name + " set" + kind, () -> access(field, "set" + kind, owner, value));
                attempt(name + " get" + kind, () -> access(field, "get" + kind, owner));
            }
        }
    }

    static void initialisers() {
        attempt("method", () -> method(ByMethod.class, "run").invoke(null));
        attempt("constructor", () -> ByConstructor.class.getDeclaredConstructor().newInstance() != null);
        attempt("field", () -> ByField.class.getDeclaredField("value").get(null));
        attempt("failing", () -> method(Failing.class, "run").invoke(null));
        attempt("early", () -> Early.value);
        attempt("serialization", () -> {
            Stored stored = (Stored) sun.reflect.ReflectionFactory.getReflectionFactory()
                    .newConstructorForSerialization(Stored.class).newInstance();
            return stored.constructed + " " + stored.skipped;
        });
    }

    static WeakReference<?> use(Class<?> copy) throws Exception {
        Object instance = copy.getConstructor().newInstance();
        Field count = copy.getDeclaredField("count");
        count.setAccessible(true);
        count.setInt(instance, 41);
        attempt("copy", () -> copy.getMethod("get").invoke(instance));
        return new WeakReference<>(copy);
    }

    static void otherLoaders() throws Exception {
        byte[] bytes = Accessors.class.getResourceAsStream("Accessors$Copy.class").readAllBytes();
        WeakReference<?> hidden = use(MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass());
        WeakReference<?> loaded = new ClassLoader(null) {
            WeakReference<?> run() throws Exception {
                Class<?> copy = defineClass(null, bytes, 0, bytes.length);
                Method same = copy.getDeclaredMethod("same", copy);
                same.setAccessible(true);
                Object instance = copy.getConstructor().newInstance();
                attempt("own loader's argument", () -> same.invoke(instance, instance) == instance);
                attempt("other loader's argument", () -> same.invoke(instance, new Copy()));
                return use(copy);
            }
        }.run();
        // The library holds a class's members by soft references.
        try {
            System.out.println(new long[Integer.MAX_VALUE - 8].length);
        } catch (OutOfMemoryError expected) {
            System.gc();
        }
        System.out.println("unloaded " + hidden.refersTo(null) + " " + loaded.refersTo(null));
    }

    static final Method ADD = method(Accessors.class, "add");
    static final Field FINAL_I = Arrays.stream(Fields.class.getDeclaredFields()).filter(f -> f.getName().equals("finalI")).findFirst().get();
    static final Fields CONSTANT_OWNER = new Fields();

    static long add(long a, int b) { return a + b; }

    static long step(long total) throws Exception {
        FINAL_I.setInt(CONSTANT_OWNER, FINAL_I.getInt(CONSTANT_OWNER) + 1);
        return (Long) ADD.invoke(null, total, CONSTANT_OWNER.finalI);
    }

    public static void main(String[] args) throws Exception {
        calls();
        fields(new Fields(), false);
        fields(new Fields(), true);
        fields(new Fixed(1, "one"), true);
        initialisers();
        otherLoaders();
        FINAL_I.setAccessible(true);
        long total = 0;
        for (int i = 0; i < 30_000; i++) total = step(total);
        System.out.println(total);
    }
}
