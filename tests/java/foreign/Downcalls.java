// Calls of the C library: scalars, structures in two registers, variadic functions and errno.
// releases: 21 25
// javac: --enable-preview --release $RELEASE
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// kiln: -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,Downcalls::*
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

public class Downcalls {
    static final MethodHandle STRLEN = Libc.link("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle LDEXP = Libc.link("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT));
    static final MethodHandle FABSF = Libc.link("fabsf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT), Libc.CRITICAL);
    static final MethodHandle HTONS = Libc.link("htons", FunctionDescriptor.of(JAVA_SHORT, JAVA_SHORT), Libc.CRITICAL);
    static final MethodHandle LDIV = Libc.link("ldiv",
            FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG));
    static final MethodHandle CLOSE = Libc.link("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Libc.ERRNO);
    static final MethodHandle LOG = Libc.link("log", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE), Libc.ERRNO);
    static final MethodHandle SHORT_PRINT = Libc.link("sprintf",
            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_DOUBLE), Linker.Option.firstVariadicArg(2));
    static final MethodHandle LONG_PRINT = Libc.link("sprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS,
            JAVA_INT, JAVA_LONG, JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS),
            Linker.Option.firstVariadicArg(2));

    static final Arena ARENA = Arena.ofAuto();
    static final MemorySegment BUFFER = ARENA.allocate(200), STATE = ARENA.allocate(Linker.Option.captureStateLayout());
    static final MemorySegment ONE = Libc.text(ARENA, "%.2f"), MANY = Libc.text(ARENA, "%d %ld %g %d %d %d %ld %s");
    static final SegmentAllocator REUSED = SegmentAllocator.prefixAllocator(ARENA.allocate(16, 8));

    static long scalars(int i) throws Throwable {
        return (long) STRLEN.invokeExact(MANY.asSlice(i % 20)) + (long) (double) LDEXP.invokeExact(i * 0.75, i % 9)
                + (long) (float) FABSF.invokeExact(-1.5f * i) + (short) HTONS.invokeExact((short) i);
    }

    static long pair(int i) throws Throwable {
        MemorySegment result = (MemorySegment) LDIV.invokeExact(REUSED, -123456789012L, i + 1L);
        return result.get(JAVA_LONG, 0) * 31 + result.get(JAVA_LONG, 8);
    }

    static long errors() throws Throwable {
        long outcome = (int) CLOSE.invokeExact(STATE, -1) * 1000 + STATE.get(JAVA_INT, 0);
        return outcome * 1000 + (Double.isNaN((double) LOG.invokeExact(STATE, -1.0)) ? STATE.get(JAVA_INT, 0) : 0);
    }

    static String printed(int length) {
        return new String(BUFFER.asSlice(0, length).toArray(JAVA_BYTE));
    }

    static String variadic(int i) throws Throwable {
        return printed((int) SHORT_PRINT.invokeExact(BUFFER, ONE, i * 0.25)) + " "
                + printed((int) LONG_PRINT.invokeExact(BUFFER, MANY, -i, 1L << 40, i + 0.5, 4, 5, -6, -7L * i, ONE));
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 3000; i++) {
            Tally.add(scalars(i));
            Tally.add(pair(i));
            Tally.add(errors());
            Tally.add(variadic(i));
        }
        System.out.println(scalars(7) + " " + pair(7) + " " + errors() + " " + variadic(7));
        Tally.print("calls");
    }
}
