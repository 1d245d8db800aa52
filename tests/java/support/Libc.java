import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;

/** The foreign linker, in the words that JDK 21 and 25 have in common. */
public final class Libc {
    public static final Linker LINKER = Linker.nativeLinker();
    public static final Linker.Option ERRNO = Linker.Option.captureCallState("errno");
    public static final Linker.Option CRITICAL = critical();

    private static Linker.Option critical() {
        try {
            return (Linker.Option) (Runtime.version().feature() == 21
                    ? Linker.Option.class.getMethod("isTrivial").invoke(null)
                    : Linker.Option.class.getMethod("critical", boolean.class).invoke(null, false));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static MethodHandle link(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), descriptor, options);
    }

    /** A function pointer to a static method, whose first parameters take `bound`. */
    public static MemorySegment stub(MethodHandles.Lookup lookup, String name, FunctionDescriptor descriptor,
            Arena arena, Object... bound) throws ReflectiveOperationException {
        MethodType type = descriptor.toMethodType();
        for (int i = bound.length; i-- > 0;) type = type.insertParameterTypes(0, bound[i].getClass());
        MethodHandle target = lookup.findStatic(lookup.lookupClass(), name, type);
        return LINKER.upcallStub(MethodHandles.insertArguments(target, 0, bound), descriptor, arena);
    }

    public static MemorySegment text(Arena arena, String text) {
        byte[] bytes = Arrays.copyOf(text.getBytes(), text.length() + 1);
        return arena.allocate(bytes.length).copyFrom(MemorySegment.ofArray(bytes));
    }
}
