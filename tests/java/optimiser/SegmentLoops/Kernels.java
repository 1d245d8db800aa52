import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.VarHandle;
import java.util.concurrent.FutureTask;
import java.util.function.LongSupplier;

/** Makes loops over segments hot, and then gives them all that they must refuse. */
public class Kernels {
    static final int COUNT = 1000;
    static final VarHandle INT_AT = JAVA_INT.arrayElementVarHandle();

    static int byLongIndex(MemorySegment segment, long from, long end) {
        int sum = 0;
        for (long i = from; i < end; i++) sum += segment.getAtIndex(JAVA_INT, i);
        return sum;
    }

    static int byIntIndex(MemorySegment segment, long base, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += segment.get(JAVA_INT, base + 4L * i);
        return sum;
    }

    static int byIntOffset(MemorySegment segment, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += segment.get(JAVA_INT, i * 4);
        return sum;
    }

    static int byLongOffset(MemorySegment segment, long from) {
        int sum = 0;
        for (long offset = from; offset < segment.byteSize(); offset += 4) sum += segment.get(JAVA_INT, offset);
        return sum;
    }

    static int byHandle(MemorySegment segment, long base, long count) {
        int sum = 0;
        for (long i = 0; i < count; i++) sum += element(segment, base, i);
        return sum;
    }

    static int byAnyKind(MemorySegment segment, long count) {
        int sum = 0;
        for (long i = 0; i < count; i++) sum += segment.getAtIndex(JAVA_INT, i);
        return sum;
    }

    static int between(MemorySegment source, MemorySegment target, long count) {
        for (long i = 0; i < count; i++) target.setAtIndex(JAVA_INT, i, source.getAtIndex(JAVA_INT, i) + 3);
        return target.get(JAVA_INT, 0);
    }

    static int inHeap(MemorySegment segment, long count) {
        for (long i = 0; i < count; i++) segment.setAtIndex(JAVA_INT, i, segment.getAtIndex(JAVA_INT, i) + (int) i);
        return segment.get(JAVA_INT, 4);
    }

    /** Java 25 gives the handle a base offset. */
    static final boolean HAS_BASE = INT_AT.coordinateTypes().size() == 3;

    static int element(MemorySegment segment, long base, long index) {
        return HAS_BASE ? (int) INT_AT.get(segment, base, index) : (int) INT_AT.get(segment, base / 4 + index);
    }

    static void attempt(String label, LongSupplier action) {
        try {
            System.out.println("> " + label + ": " + action.getAsLong());
        } catch (RuntimeException e) {
            System.out.println("> " + label + ": " + e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws Exception {
        Arena arena = Arena.ofConfined();
        MemorySegment one = arena.allocate(4 * COUNT, 8), other = arena.allocate(4 * COUNT, 8);
        MemorySegment heap = MemorySegment.ofArray(new int[COUNT]);
        for (int i = 0; i < COUNT; i++) one.setAtIndex(JAVA_INT, i, i * i);
        long total = 0;
        for (int i = 0; i < 300; i++)
            total += byLongIndex(one, i, COUNT) + byIntIndex(one, 8, COUNT - 2) + byIntOffset(one, COUNT) + byLongOffset(one, 4 * i)
                     + byHandle(one, 8, COUNT - 2) + between(one, other, COUNT) + inHeap(heap, COUNT);
        System.out.println("> " + total);

        attempt("overlapping", () -> between(one, one.asSlice(4), COUNT - 1) + byLongIndex(one, 0, COUNT));
        attempt("past the end", () -> inHeap(heap, COUNT + 1));
        attempt("done before that", () -> heap.getAtIndex(JAVA_INT, COUNT - 1));
        attempt("all the way round", () -> byLongIndex(one, 0, (1L << 62) + 5));
        attempt("misaligned", () -> byLongOffset(one, 2));
        attempt("overflowing", () -> byIntIndex(one, Long.MAX_VALUE - 7, 10));
        attempt("read-only", () -> between(one, other.asReadOnly(), COUNT));
        FutureTask<Void> stranger = new FutureTask<>(() -> attempt("another thread", () -> byHandle(one, 0, COUNT)), null);
        new Thread(stranger).start();
        stranger.get();

        /* The library's checks have all thrown by now, and it has seen every kind of segment. */
        MemorySegment shared = Arena.ofShared().allocate(4 * COUNT, 8);
        for (int i = 0; i < 300; i++) total += byAnyKind(i % 3 == 0 ? one : i % 3 == 1 ? heap : shared, COUNT);
        System.out.println("> " + total);
        attempt("past the end again", () -> byAnyKind(shared, COUNT + 1));

        arena.close();
        attempt("closed", () -> byIntOffset(one, COUNT));
        attempt("closed, but not touched", () -> byIntOffset(one, 0));
    }
}
