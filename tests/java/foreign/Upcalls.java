// Upcalls that collect, nest, close their own arena, run on threads of C and pin a virtual thread. Closing an arena
// frees its stubs and what they hold.
// releases: 21 25
// javac: --enable-preview --release $RELEASE
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// kiln: -DclosesOwnArena=true
// slow: stressed compiled
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntBinaryOperator;

public class Upcalls {
    static final AddressLayout INT_POINTER = ADDRESS.withTargetLayout(JAVA_INT);
    static final FunctionDescriptor ORDER = FunctionDescriptor.of(JAVA_INT, INT_POINTER, INT_POINTER);
    static final FunctionDescriptor START = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
    static final MethodHandle QSORT =
            Libc.link("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));
    static final MethodHandle CREATE =
            Libc.link("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG));
    static final MethodHandle JOIN = Libc.link("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS));
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final Set<Thread> visitors = ConcurrentHashMap.newKeySet();

    record Order(IntBinaryOperator operator) {}

    static int compare(Order order, MemorySegment a, MemorySegment b) {
        return order.operator.applyAsInt(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static int[] sort(IntBinaryOperator operator, int... values) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(4L * values.length, 4).copyFrom(MemorySegment.ofArray(values));
            QSORT.invokeExact(memory, (long) values.length, 4L,
                    Libc.stub(LOOKUP, "compare", ORDER, arena, new Order(operator)));
            return memory.toArray(JAVA_INT);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static String nest(int depth) {
        StringBuilder kept = new StringBuilder().append(depth);
        sort((a, b) -> {
            if (depth == 0) System.gc();
            kept.append(depth > 0 ? nest(depth - 1) : " frames " + StackWalker.getInstance()
                    .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("nest")).count()));
            return 0;
        }, 1, 2);
        return kept.toString();
    }

    /** Its stub is freed, and the address given out again, before it returns. The stock JVM does not survive that. */
    static long visit(Arena[] own, long argument) {
        visitors.add(Thread.currentThread());
        if (Boolean.getBoolean("closesOwnArena")) own[0].close();
        return sort((a, b) -> b - a, 1, (int) argument, 2)[0] * (Thread.currentThread().isDaemon() ? 1 : -1);
    }

    static void threadsOfC() throws Throwable {
        MemorySegment ids = Arena.global().allocate(32, 8), result = Arena.global().allocate(JAVA_LONG);
        for (int i = 0; i < 4; i++) {
            Arena[] own = {Arena.ofShared()};
            MemorySegment start =
                    MemorySegment.ofAddress(Libc.stub(LOOKUP, "visit", START, own[0], (Object) own).address());
            Tally.add((int) CREATE.invokeExact(ids.asSlice(8L * i), MemorySegment.NULL, start, 10L + i));
        }
        for (int i = 0; i < 4; i++) {
            Tally.add((int) JOIN.invokeExact(ids.getAtIndex(JAVA_LONG, i), result));
            System.out.println("a thread of C gave " + result.get(JAVA_LONG, 0));
        }
        for (Thread visitor : visitors) visitor.join();
        Tally.print(visitors.size() + " ended");
    }

    static String onVirtualThread() {
        Thread self = Thread.currentThread();
        Set<String> carriers = new HashSet<>();
        int[] sorted = sort((a, b) -> {
            Thread.yield();
            LockSupport.parkNanos(10_000);
            carriers.add(self.toString());
            return Thread.currentThread() == self ? a - b : b - a;
        }, new Random(2).ints(100, 0, 100).toArray());
        return Arrays.hashCode(sorted) + " on " + carriers.size() + " carrier";
    }

    static void freeing() throws Throwable {
        Set<Long> addresses = new HashSet<>();
        WeakReference<Order> held = null;
        for (int round = 0; round < 4; round++) {
            try (Arena arena = Arena.ofConfined()) {
                Order order = new Order(Integer::compare);
                held = new WeakReference<>(order);
                for (int i = 0; i < 1100; i++)
                    addresses.add(Libc.stub(LOOKUP, "compare", ORDER, arena, order).address());
                order = null;
                System.gc();
                if (held.get() == null) throw new AssertionError("a stub lost its target");
            }
        }
        System.gc();
        System.out.println("released " + (held.get() == null) + ", addresses reused " + (addresses.size() < 4400));
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(Arrays.hashCode(sort(Integer::compare, new Random(1).ints(3000).toArray())));
        System.out.println(nest(5));
        threadsOfC();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<String> result :
                    executor.invokeAll(Collections.<Callable<String>>nCopies(3, Upcalls::onVirtualThread)))
                System.out.println(result.get());
        }
        freeing();
    }
}
