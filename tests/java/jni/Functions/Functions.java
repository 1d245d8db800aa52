import java.lang.reflect.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Functions {
    interface Named { default String name() { return "default"; } }
    static class Base { String who() { return "base"; } }
    interface Limits { int MOST = 42; String UNIT = "metres"; }
    static class Derived extends Base implements Named, Limits { String who() { return "derived"; } }
    abstract static class Abstract {}

    boolean z; byte b; char c; short s; int i; volatile long j; float f; double d; Object o;
    static long staticLong;
    static Object staticObject;

    Functions() {}

    Functions(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        this.z = z; this.b = b; this.c = c; this.s = s; this.i = i; this.j = j; this.f = f; this.d = d; this.o = o;
    }

    public String toString() { return Arrays.asList(z, b, (int) c, s, i, j, f, d, o).toString(); }

    static void collect() { System.gc(); }

    static native int emptySlots();
    static native Object[] construct();
    native void bumpFields(Object value);
    static native String dispatch(Object derived, Class<?> base, Class<?> named);
    static native String constants(Class<?> implementor);
    static native byte toByte(int value);
    static native char toChar(int value);
    static native boolean toBoolean(int value);
    static native float half(float value);
    static native String onStack(int a, Object b, long c, byte d, int e, Object f, float g, int h, int i, int j, Object k);
    static native String wide(double a, float b, double c, double d, double e, double f, double g, double h, float i,
                              double j, Object k, byte l, long m);
    static native int overloaded(int value);
    static native int overloaded(String[] values);
    static native int un_usual$é();
    static native int swapped();
    static native void register(boolean add);
    static native void missing(int[] a, String b);
    synchronized native boolean holdsOwnLock();
    static synchronized native void throwsWithLock();
    static native boolean monitor(Object object, boolean enter);
    static native String strings(String text);
    static native int[] arrays(int[] values);
    static native int churn(int count);
    static native String references();
    static native ByteBuffer buffer();
    static native long capacity(Object buffer);
    static native Object roundTrip(Member member, boolean isField);
    static native Object fail(int how, Object argument);

    static void show(String label, Callable<Object> action) {
        Object result;
        try {
            result = action.call();
        } catch (Throwable thrown) {
            result = thrown;
        }
        System.out.println(label + ": " + result);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("functions");
        show("empty slots", () -> emptySlots());
        show("construct", () -> Arrays.toString(construct()));
        Functions object = (Functions) construct()[0];
        object.bumpFields("new");
        show("fields", () -> object + " " + staticLong + " " + staticObject);
        show("dispatch", () -> dispatch(new Derived(), Base.class, Named.class));
        show("inherited constants", () -> constants(Derived.class));
        show("results", () -> Arrays.asList(toByte(0x1ff), (int) toChar(-1), toBoolean(2), toBoolean(256), half(3)));
        show("on stack", () -> onStack(1, null, 1L << 40, (byte) -4, 5, "f", 7.5f, 8, 9, 10, "k"));
        show("wide", () -> wide(1, 2, 3, 4, 5, 6, 7, 8, 9.5f, 10, "k", (byte) -12, 1L << 40));
        show("names", () -> overloaded(1) + " " + overloaded(new String[2]) + " " + un_usual$é());
        for (boolean add : new boolean[] {true, false}) {
            register(add);
            show("registered " + add, () -> swapped());
        }
        show("missing", () -> { missing(null, null); return null; });
        show("synchronized", () -> object.holdsOwnLock() + " " + Thread.holdsLock(object));
        show("throws", () -> { throwsWithLock(); return null; });
        show("released", () -> Thread.holdsLock(Functions.class));
        show("monitor", () -> Arrays.asList(monitor(object, true), Thread.holdsLock(object), monitor(object, false),
                                            Thread.holdsLock(object)));
        for (String text : List.of("plain", "caf\u00e9\0!", "\u20ac\ud83d\ude00xy"))
            show("strings", () -> strings(text));
        int[] values = {1, 2, 3, 4};
        show("arrays", () -> Arrays.toString(arrays(values)) + Arrays.toString(values));
        show("churn", () -> churn(20000));
        show("references", () -> references());
        show("buffers", () -> Arrays.asList(buffer().get(1), capacity(buffer()), capacity(IntBuffer.allocate(1)),
                                            capacity(buffer().asShortBuffer()), capacity("no")));
        for (Member member : List.of(Base.class.getDeclaredMethod("who"), Base.class.getDeclaredConstructor(),
                                     Functions.class.getDeclaredField("staticLong")))
            show("reflected", () -> member.equals(roundTrip(member, member instanceof Field)));
        for (int how = 0; how < 22; how++) {
            int chosen = how;
            show("fail " + how, () -> fail(chosen, Abstract.class));
        }
    }
}
