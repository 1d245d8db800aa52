// Java keeps IEEE arithmetic and finds its thread whatever a foreign function does to the floating-point mode and to
// %gs, and native code finds its own settings again, after an upcall too.
// releases: 21 25
// javac: --enable-preview --release $RELEASE
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// stock: no
// kiln: -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,ProcessorSettings::*
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

public class ProcessorSettings {
    static final int NEAREST = 0, UPWARD = 0x800;
    static final long ARCH_PRCTL = 158, SET_GS = 0x1001, GET_GS = 0x1004;
    static final FunctionDescriptor SETTER = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    static final FunctionDescriptor ORDER = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG);
    static final MethodHandle SET = Libc.link("fesetround", SETTER);
    static final MethodHandle SET_CRITICALLY = Libc.link("fesetround", SETTER, Libc.CRITICAL);
    static final MethodHandle SET_WITH_ERRNO = Libc.link("fesetround", SETTER, Libc.ERRNO);
    static final MethodHandle ROUND = Libc.link("lrint", FunctionDescriptor.of(JAVA_LONG, JAVA_DOUBLE));
    static final MethodHandle SYSCALL = Libc.link("syscall",
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG), Linker.Option.firstVariadicArg(1));
    static final MethodHandle BSEARCH = Libc.link("bsearch",
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS));
    static final MemorySegment WORD = Arena.global().allocate(JAVA_LONG);
    static volatile double one = 1, three = 3;
    static Object garbage;

    static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what);
    }

    static int compute(long key, long element) {
        check(one / three == 0x1.5555555555555p-2, "Java's rounding");
        garbage = new int[2];
        return 0;
    }

    static void round(int i, MemorySegment stub) throws Throwable {
        int mode = i % 2 == 0 ? UPWARD : NEAREST;
        long base = i % 5 * 0x1000;
        check((i % 3 == 0 ? (int) SET.invokeExact(mode) : i % 3 == 1 ? (int) SET_CRITICALLY.invokeExact(mode)
                : (int) SET_WITH_ERRNO.invokeExact(WORD, mode)) == 0, "fesetround");
        compute(0, 0);
        check((long) SYSCALL.invokeExact(ARCH_PRCTL, SET_GS, base) == 0, "arch_prctl");
        compute(0, 0);
        check((long) BSEARCH.invokeExact(0L, 8L, 1L, 1L, stub) == 8, "bsearch");
        check((long) ROUND.invokeExact(2.25) == (mode == UPWARD ? 3 : 2), "native code's rounding");
        check((long) SYSCALL.invokeExact(ARCH_PRCTL, GET_GS, WORD.address()) == 0, "arch_prctl");
        check(WORD.get(JAVA_LONG, 0) == base, "native code's base");
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment stub = Libc.stub(MethodHandles.lookup(), "compute", ORDER, Arena.global());
        for (int i = 0; i < 3000; i++) round(i, stub);
    }
}
