// Lambdas, concatenations and record methods behave alike with their shortcuts and with their bootstrap methods.
// Under -Xverify:all the classes that the shortcuts write are checked and verified.
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:+UseCallSiteShortcuts
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:-UseCallSiteShortcuts
// flags: -Xverify:all
// slow: compiled
import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.*;

public class CallSites extends ArrayList<String> {
    interface Marker {}
    interface General { Object get(); }
    interface Special { String get(); }
    interface Both extends General, Special {}
    interface Stored extends Supplier<String>, Serializable {}
    interface WithDefault {
        Object NOTE = note("initialised for its default method");
        int size();
        private int hidden() { return 7; }
        static int fixed() { return 8; }
        default IntSupplier inner() { return this::hidden; }
    }

    record Empty() {}
    record Every(boolean z, byte b, short s, char c, int i, long j, float f, double d, String text, int[] array) {}
    record Pair<T>(T first, T second) {}

    static final class Loud {
        final String name;
        Loud(String name) { this.name = name; }
        public String toString() { note("toString " + name); return name; }
        public int hashCode() { note("hashCode " + name); return 1; }
        public boolean equals(Object other) { note("equals " + name); return true; }
    }

    static Object note(Object value) {
        System.out.println(value);
        return value;
    }

    static void attempt(Supplier<?> action) {
        try {
            note(action.get());
        } catch (RuntimeException e) {
            note(e);
        }
    }

    static void describe(Object lambda) {
        Class<?> type = lambda.getClass();
        TreeSet<String> members = new TreeSet<>();
        for (Object[] group : new Object[][] {type.getDeclaredFields(), type.getDeclaredMethods(), type.getDeclaredConstructors()}) {
            for (Object member : group) members.add(member.toString().replace(type.getName(), "L"));
        }
        note(List.of(type.getName().contains("$$Lambda$"), type.isHidden(), type.isSynthetic(), type.getModifiers(),
                type.getNestHost(), List.of(type.getInterfaces()), members,
                type.getProtectionDomain() == CallSites.class.getProtectionDomain()));
    }

    static double widest(double value) { return value; }

    static long count(Object... values) { return values.length; }

    @SuppressWarnings("unchecked")
    static <T> T any(Object value) { return (T) value; }

    static Runnable constant() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    void lambdas(long wide, char letter) {
        note(constant() == constant());
        describe(constant());
        describe((Supplier<String>) () -> wide + " " + letter + size());
        describe((Runnable & Marker) () -> {});
        describe((Both) () -> "bridged");
        note(((General) (Both) () -> "bridged").get());
        note(((WithDefault) WithDefault::fixed).inner().getAsInt());
        note(((IntToDoubleFunction) CallSites::widest).applyAsDouble(3));
        note(((Function<Character, Double>) CallSites::widest).apply('a'));
        note(((Function<Long, Object>) CallSites::widest).apply(5L));
        note(((IntFunction<String>) Objects::toString).apply(4));
        note(((ToLongFunction<String>) String::length).applyAsLong("four"));
        note(((ToDoubleFunction<String>) Integer::valueOf).applyAsDouble("6"));
        note(((Function<Object[], Number>) CallSites::count).apply(new Object[2]));
        note(((Function<String, StringBuilder>) StringBuilder::new).apply("made"));
        note(((Function<Comparable<?>, String>) Comparable::toString).apply(1));
        note(((Function<int[], Object>) int[]::clone).apply(new int[0]).getClass());
        note(((Supplier<MethodHandles.Lookup>) MethodHandles::lookup).get().lookupClass().getNestHost());
        note(((Supplier<String>) super::toString).get());
        ((BiConsumer<Integer, Integer>) this::removeRange).accept(0, 0);
        ((LongConsumer) Math::abs).accept(1);
        attempt(() -> ((ToIntFunction<Object>) CallSites::<Integer>any).applyAsInt(2.5));
        attempt(() -> ((Predicate<Object>) CallSites::<Boolean>any).test("no"));
        attempt(() -> ((Function) (Function<String, Integer>) String::length).apply(1));
        attempt(() -> ((Function<Integer, Double>) CallSites::widest).apply(null));
        attempt(() -> ((Supplier<String>) () -> new Throwable().getStackTrace()[1].getMethodName()).get());
    }

    static void serialization(int number, String text) throws Exception {
        for (Object lambda : new Object[] {(Stored) () -> text + number, (Supplier<String> & Serializable) text::trim,
                (Supplier<Object> & Serializable) ArrayList::new, (Stored) new ArrayDeque<String>()::toString}) {
            describe(lambda);
            Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
            replace.setAccessible(true);
            note((SerializedLambda) replace.invoke(lambda));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(lambda);
            note(((Supplier<?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).get());
        }
    }

    static void concatenation(boolean z, byte b, short s, char c, int i, long j, float f, double d, String text, Object o) {
        for (String result : new String[] {"" + z + b + s + c + i + j + f + d + text + o, "\u00e9" + c + "\0", i + "\u20ac",
                "\u0100" + j + "-" + d, "\1" + text + "\2" + o + "\ud83d\ude00", "" + c, "" + b, "" + f, o + "", text + text}) {
            note(Arrays.toString(result.chars().toArray()) + result.equals(new String(result.toCharArray())));
        }
        note(text + "" != text);
    }

    static void records() {
        Every every = new Every(true, (byte) -1, (short) -2, 'c', -3, 1L << 40, Float.NaN, -0.0, null, null);
        note(every + " " + every.hashCode());
        note(every.equals(new Every(true, (byte) -1, (short) -2, 'c', -3, 1L << 40, Float.NaN, -0.0, null, null)));
        note(every.equals(new Every(true, (byte) -1, (short) -2, 'c', -3, 1L << 40, Float.NaN, 0.0, null, null)));
        note(every.equals(new Every(true, (byte) -1, (short) -2, 'c', -3, 0, Float.NaN, -0.0, null, null)));
        note(every.equals(new Every(false, (byte) -1, (short) -2, 'c', -3, 1L << 40, Float.NaN, -0.0, null, null)));
        note(List.of(every.equals(null), every.equals(""), new Empty(), new Empty().hashCode(), new Empty().equals(new Empty())));
        Pair<Loud> pair = new Pair<>(new Loud("a"), new Loud(null));
        note(pair.toString() + pair.hashCode() + pair.equals(pair) + pair.equals(new Pair<>(1, 2)));
        record Local(int x) {}
        note(new Local(1));
    }

    public static void main(String[] args) throws Exception {
        new CallSites().lambdas(1L << 33, 'x');
        serialization(3, " text ");
        concatenation(true, (byte) -128, (short) 300, 'c', Integer.MIN_VALUE, Long.MIN_VALUE, 1e10f, 0.1, "text", List.of());
        concatenation(false, (byte) 0, (short) 0, '\u20ac', 0, 0, Float.NaN, -0.0, null, new Loud(null));
        concatenation(false, (byte) 0, (short) 0, '\u00ff', 0, 0, 0, 0, "\u4e00", null);
        records();
    }
}
