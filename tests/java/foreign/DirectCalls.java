// Both back ends call a constant handle's function directly, and fold away the segments and layouts around the call.
// Code that becomes invalid while it is in the function goes on in the interpreter with the function's result.
// releases: 21 25
// javac: --enable-preview --release $RELEASE
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// modes: quick compiled
// stock: no
// kiln: -Xlog:jit+optimisation,deoptimization:stderr
// stderr: DirectCalls::measure.*native-calls=1 native-leaves=1
// stderr: DirectCalls::search.*native-calls=1
// stderr: DirectCalls\.(search|main).* at java.lang.invoke.LambdaForm.*invalid code
// kiln: -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,DirectCalls::*
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;

public class DirectCalls {
    static final FunctionDescriptor ORDER = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
    static final MethodHandle STRLEN = Libc.link("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle BSEARCH = Libc.link("bsearch",
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS), Libc.ERRNO);
    static final MemorySegment STATE = Arena.global().allocate(Linker.Option.captureStateLayout());

    static class Base {
        int extra() { return 0; }
    }

    static class Late extends Base {
        int extra() { return 1000; }
    }

    static Base base = new Base();
    static boolean loads;

    static long measure(MemorySegment text, int skip) throws Throwable {
        return (long) STRLEN.invokeExact(text.asSlice(skip));
    }

    /** The "array" is a range of addresses, which bsearch never reads. */
    static int compare(MemorySegment key, MemorySegment element) {
        try {
            if (loads) base = (Base) Class.forName("DirectCalls$Late").getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
        return Long.compare(key.address(), element.address());
    }

    static long search(MemorySegment order, long key, long kept) throws Throwable {
        long product = kept * 3;
        return (long) BSEARCH.invokeExact(STATE, key, 100L, 4L, 1L, order) + base.extra() + product;
    }

    static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what);
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment text = Libc.text(Arena.ofConfined(), "0123456789");
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 1;
        for (int round = 0; round < 200 && allocated > 0; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 10_000; i++) check(measure(text, i & 7) == 10 - (i & 7), "length");
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        check(allocated == 0, "the slices are still allocated");

        MemorySegment order = Libc.stub(MethodHandles.lookup(), "compare", ORDER, Arena.global());
        for (int i = 0; i < 20_000; i++) check(search(order, 100 + i % 4, i) == 100 + i % 4 + 3L * i, "search");
        loads = true;
        check(search(order, 103, 5) == 103 + 1000 + 15, "the result after a deoptimization");
    }
}
