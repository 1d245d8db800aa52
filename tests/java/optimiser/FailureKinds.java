// modes: compiled
// stock: no
// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
// kiln: -Xlog:deoptimization:stderr
// stderr: (?s) at (\S+@\d+) ROUTINE\n.* at \1 INTRINSIC\n
// stderr: at FailureKinds.store@\d+ ARRAY_STORE
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * A failed speculation leaves the others at its instruction in force. A call of StringLatin1.equals makes two: that its
 * routine will not decline, and that no array is null. The second can only fail after the first if it was made again.
 */
public class FailureKinds {
    static final MethodHandle EQUALS;

    static {
        try {
            EQUALS = MethodHandles.privateLookupIn(String.class, MethodHandles.lookup()).findStatic(
                Class.forName("java.lang.StringLatin1"), "equals",
                MethodType.methodType(boolean.class, byte[].class, byte[].class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static boolean equal(byte[] one, byte[] other) throws Throwable { return (boolean) EQUALS.invokeExact(one, other); }

    static void store(Object[] array, Object value) { array[0] = value; }

    static void warm() throws Throwable {
        for (int i = 0; i < 2000; i++) {
            if (equal(new byte[3], new byte[3 + i % 2]) != (i % 2 == 0)) throw new AssertionError(i);
            store(new Object[1], "a");
        }
    }

    public static void main(String[] args) throws Throwable {
        warm();
        if (!equal(new byte[1 << 23], new byte[1 << 23])) throw new AssertionError("long arrays");
        store(new String[1], "a");
        // The first nulls may stop at the handle's casts.
        for (int round = 0; round < 3; round++) {
            warm();
            try {
                throw new AssertionError(equal(null, new byte[3]));
            } catch (NullPointerException expected) {
            }
        }
    }
}
