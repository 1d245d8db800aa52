// Hot code sees what reflection, handles and Unsafe write to final fields. Merely reading one costs it nothing.
// modes: quick compiled
// stock: no
// flags: --add-opens=java.base/java.lang=ALL-UNNAMED -Xlog:deoptimization,jit+optimisation
// stdout: WrittenFinals::readOnly .*constant-fields=
// stdout: invalidated by a way to write the final field BY_UNSAFE
// never: WrittenFinals.readOnly.* invalidated
// never: final field (form|READ|reading)
import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import sun.misc.Unsafe;

public class WrittenFinals {
    record Reading(int reading) {}
    record Level(int level) {}

    static final int READ = Integer.parseInt("1"), BY_UNSAFE = READ, BY_HANDLE = READ, BY_REFLECTION = READ;
    static final Reading READING = new Reading(2);
    static final Level LEVEL = new Level(1);
    static final Double SERIALIZED = 3.0;
    static final Integer INTEGER = 1000;
    static final Long LONG = 1000L;
    static final Float FLOAT = 1000f;

    interface Write {
        void run() throws Throwable;
    }

    static void check(String what, java.util.function.IntSupplier read, Write setToSeven) throws Throwable {
        int sum = 0;
        for (int i = 0; i < 20_000; i++) sum += read.getAsInt();
        setToSeven.run();
        if (sum == 7 * 20_000 || read.getAsInt() != 7) throw new AssertionError(what + " is stale");
    }

    static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static double readOnly() { return READ + READING.reading() + SERIALIZED; }

    static void readInEveryWay() throws Throwable {
        for (int i = 0; i < 20_000; i++) readOnly();
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        int sum = field(WrittenFinals.class, "READ").getInt(null) + field(Reading.class, "reading").getInt(READING)
            + (int) lookup.findStaticGetter(WrittenFinals.class, "READ", int.class).invokeExact()
            + (int) lookup.findStaticVarHandle(WrittenFinals.class, "READ", int.class).get()
            + (int) lookup.findVarHandle(Reading.class, "reading", int.class).get(READING);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(SERIALIZED);
        Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        if (sum != 7 || !copy.equals(SERIALIZED) || readOnly() != 6) throw new AssertionError();
    }

    static int cached(int value) { return Short.valueOf((short) value); }

    public static void main(String[] args) throws Throwable {
        readInEveryWay();
        Unsafe unsafe = (Unsafe) field(Unsafe.class, "theUnsafe").get(null);
        var trusted = (MethodHandles.Lookup) unsafe.getObject(MethodHandles.Lookup.class,
            unsafe.staticFieldOffset(MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP")));

        check("reflection", () -> INTEGER, () -> field(Integer.class, "value").setInt(INTEGER, 7));
        check("a setter", () -> LONG.intValue(),
            () -> MethodHandles.lookup().unreflectSetter(field(Long.class, "value")).invoke(LONG, 7L));
        check("a variable handle", () -> FLOAT.intValue(),
            () -> trusted.findVarHandle(Float.class, "value", float.class).set(FLOAT, 7f));
        check("a box from the cache", () -> cached(101),
            () -> unsafe.putShort(Short.valueOf((short) 101), unsafe.objectFieldOffset(field(Short.class, "value")), (short) 7));
        check("a record", () -> LEVEL.level(), () -> trusted.findSetter(Level.class, "level", int.class).invoke(LEVEL, 7));
        check("a static by Unsafe", () -> BY_UNSAFE,
            () -> unsafe.putInt(WrittenFinals.class, unsafe.staticFieldOffset(field(WrittenFinals.class, "BY_UNSAFE")), 7));
        check("a static by a setter", () -> BY_HANDLE,
            () -> trusted.findStaticSetter(WrittenFinals.class, "BY_HANDLE", int.class).invoke(7));
        if (Runtime.version().feature() > 17) return;  // reflection by method handles is not fooled in this way
        check("a static by reflection", () -> BY_REFLECTION, () -> {
            Field field = field(WrittenFinals.class, "BY_REFLECTION");
            trusted.findSetter(Field.class, "modifiers", int.class).invoke(field, Modifier.STATIC);
            field.setInt(null, 7);
        });
    }
}
