// The corners of reflection: conversions, refusals and their messages, and the shapes of unusual classes.
// javac: -parameters --add-exports java.base/jdk.internal.reflect=ALL-UNNAMED
// flags: --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED
// stress: 200
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import jdk.internal.reflect.ConstantPool;

public class Edges {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note { long number() default 1L << 40; double part() default 0.5; String text() default "x"; }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Typed {}

    sealed interface Shape permits Point, Blank { default String kind() { return "shape"; } }
    record Point(@Note(number = 2) int x, @Typed List<String> tags) implements Shape {}
    private static final class Blank implements Shape {}
    protected abstract static class Abstract { Abstract() {} }

    static String widen(short s, long j, float f, double d) { return s + " " + j + " " + f + " " + d; }
    static char fails(@Note String why) throws java.io.IOException { throw new java.io.IOException(why); }

    static void show(String label, Callable<Object> action) {
        Object result;
        try {
            result = action.call();
        } catch (Throwable thrown) {
            result = thrown + (thrown.getCause() == null ? "" : " from " + thrown.getCause());
        }
        System.out.println(label + ": " + (result instanceof Object[] all ? Arrays.deepToString(all) : result));
    }

    static void invocation() throws Exception {
        Method widen = Edges.class.getDeclaredMethod("widen", short.class, long.class, float.class, double.class);
        show("widen", () -> widen.invoke(null, (byte) -1, 'a', Long.MAX_VALUE, 0.1f));
        show("narrow", () -> widen.invoke(null, 'a', 1, 1, 1));
        show("null", () -> widen.invoke(null, null, 1, 1, 1));
        show("count", () -> widen.invoke(null));
        Method fails = Edges.class.getDeclaredMethod("fails", String.class);
        show("throws", () -> fails.invoke(null, "why"));
        show("mismatch", () -> fails.invoke(null, 1));
        show("parameters", () -> fails.getParameters()[0] + " " + fails.getParameterAnnotations()[0].length + " " + fails);
        Method kind = Shape.class.getMethod("kind");
        show("default", () -> kind.invoke(new Point(1, null)));
        show("receiver", () -> kind.invoke("text"));
        show("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        for (String name : List.of("invoke", "invokeExact"))
            show(name, () -> MethodHandle.class.getMethod(name, Object[].class)
                    .invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
    }

    static void arrays() {
        show("get", () -> List.of(Array.get(new byte[] {-1}, 0), Array.getDouble(new char[] {'a'}, 0),
                                  Array.getShort(new byte[] {-2}, 0), Array.get(new float[] {1.5f}, 0)));
        show("narrow", () -> Array.getInt(new long[1], 0));
        show("references", () -> Array.getInt(new Integer[] {1}, 0));
        show("index", () -> Array.get(new int[1], 1));
        show("no array", () -> Array.getLength("text"));
        for (Object value : new Object[] {'a', 1L << 40, 1.0, true, "text", null})
            show("set", () -> { float[] array = {0}; Array.set(array, 0, value); return array[0]; });
        show("set byte", () -> { long[] array = {0}; Array.setByte(array, 0, (byte) -3); return array[0]; });
        show("store", () -> { Array.set(new String[1], 0, 1); return null; });
        show("negative", () -> Array.newInstance(int.class, -1));
        show("void", () -> Array.newInstance(void.class, 1));
        show("many", () -> Array.newInstance(int[].class, 2, 1));
        show("none", () -> Array.newInstance(int.class, new int[0]));
        show("late negative", () -> Array.newInstance(int.class, 0, -2));
        show("too deep", () -> Array.newInstance(int[].class, new int[255]));
    }

    static void classes() {
        class Local {}
        for (Class<?> type : List.of(int.class, void.class, int[].class, Blank[][].class, Shape.class, Shape[].class,
                                     Point.class, Abstract.class, Local.class, new Object() {}.getClass(), Object.class))
            show(type.getName(), () -> new Object[] {
                type.getModifiers(), type.getSuperclass(), type.getInterfaces(), type.getDeclaringClass(),
                type.getEnclosingMethod(), type.getSimpleName(), type.getNestHost(), type.getPermittedSubclasses(),
                type.getRecordComponents(), type.getDeclaredFields(), type.getDeclaredConstructors(), type.getSigners(),
                Object.class.isAssignableFrom(type), type.isInstance(1), type.getProtectionDomain().getCodeSource() != null});
        show("members", () -> Arrays.stream(Edges.class.getDeclaredClasses()).map(Class::getName).sorted().toList());
        show("nest", () -> Point.class.getNestMembers().length);
        RecordComponent[] components = Point.class.getRecordComponents();
        Note note = components[0].getAnnotation(Note.class);
        show("note", () -> List.of(note.number(), note.part(), note.text()));
        show("typed", () -> List.of(components[1].getAnnotatedType(), components[1].getAccessor().getAnnotatedReturnType(),
                                    Point.class.getDeclaredField("tags").getAnnotatedType()));
        show("trusted", () -> {
            Field x = Point.class.getDeclaredField("x");
            x.setAccessible(true);
            x.set(new Point(1, null), 2);
            return null;
        });
    }

    static void constants() throws Exception {
        Method getter = Class.class.getDeclaredMethod("getConstantPool");
        getter.setAccessible(true);
        ConstantPool pool = (ConstantPool) getter.invoke(Abstract.class);
        show("method", () -> new Object[] {pool.getSize(), pool.getTagAt(1), pool.getMethodAt(1), pool.getMemberRefInfoAt(1),
            pool.getClassAt(pool.getClassRefIndexAt(1)), pool.getNameAndTypeRefInfoAt(pool.getNameAndTypeRefIndexAt(1))});
        show("wrong type", () -> pool.getIntAt(1));
        show("out of bounds", () -> pool.getUTF8At(0));
    }

    public static void main(String[] args) throws Exception {
        invocation();
        arrays();
        classes();
        constants();
    }
}
