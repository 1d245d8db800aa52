// stress: 500
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** Frames whose code is invalidated under them go on with every value, object and lock in place. */
public class Invalidation {
    static final int WARM = 1000;

    static Object make(String name) {
        try {
            return Class.forName("Invalidation$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Deep { int value() { return 1; } }
    static class Deeper extends Deep { int value() { return 100; } }
    static Deep deep = new Deep();

    static double recurse(int depth, long wide, double real, String text, boolean change) {
        if (depth == 0) {
            if (change) deep = (Deep) make("Deeper");
            return 0.5;
        }
        return recurse(depth - 1, wide + 1, real * 0.5, text, change) + deep.value() + wide + real + text.length();
    }

    static class Held { int value() { return 1; } }
    static class Holder extends Held { int value() { return 2; } }
    static Held held = new Held();
    static class Cell { Cell next; int number; Integer box; }

    static void maybeChange(int i) { if (i == WARM) held = (Held) make("Holder"); }

    static int unallocated(int i, Object shared) {
        Cell first = new Cell(), second = new Cell();
        first.next = second;
        second.next = first;
        second.number = i;
        second.box = i & 63;
        synchronized (first) {
            synchronized (shared) {
                maybeChange(i);
                if (i == WARM && !(Thread.holdsLock(first) && Thread.holdsLock(shared)
                        && first.next.next == first && second.box == Integer.valueOf(i & 63)))
                    throw new AssertionError();
                return held.value() + first.next.number;
            }
        }
    }

    static class Thrown { int value() { return 1; } }
    static class Thrower extends Thrown { int value() { return 7; } }
    static Thrown thrown = new Thrown();

    static synchronized int dive(int depth, boolean change) {
        if (depth > 0) return dive(depth - 1, change) + thrown.value();
        if (change) thrown = (Thrown) make("Thrower");
        throw new IllegalStateException();
    }

    static int catching(boolean change) {
        int before = thrown.value();
        try {
            return dive(5, change);
        } catch (IllegalStateException e) {
            return before * 10 + thrown.value();
        }
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static long retargeted() throws Throwable {
        long sum = 0;
        for (int i = 1; i <= 200_000; i++) {
            if (i % 40_000 == 0) SITE.setTarget(MethodHandles.constant(int.class, i));
            sum += (int) INVOKER.invokeExact();
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < WARM; i++) recurse(3, i, i, "warm", false);
        System.out.println(recurse(300, 1L << 40, 1024, "changed", true));

        long sum = 0;
        Object shared = new Object();
        for (int i = 0; i <= WARM + 1; i++) sum += unallocated(i, shared);
        System.out.println(sum + " " + Thread.holdsLock(shared));

        for (int i = 0; i < WARM; i++) catching(false);
        System.out.println(catching(true) + " " + Thread.holdsLock(Invalidation.class));
        System.out.println(retargeted());
    }
}
