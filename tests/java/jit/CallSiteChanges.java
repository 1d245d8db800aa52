// modes: default quick compiled
// slow: interpreted
// timeout: 300
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;

/** Call-site targets that compiled code has folded to constants change under it, even from inside the target. */
public class CallSiteChanges {
    static final int HOT = 3_000_000;
    static final MethodHandle TRIPLE = find("triple"), FLIP = find("flip"), HANDOVER = find("handover");
    static final MutableCallSite MUTABLE = new MutableCallSite(HANDOVER);
    static final VolatileCallSite VOLATILE = new VolatileCallSite(TRIPLE);
    static final SwitchPoint VALID = new SwitchPoint();
    static final MethodHandle CALL_MUTABLE = MUTABLE.dynamicInvoker(), CALL_VOLATILE = VOLATILE.dynamicInvoker();
    static final MethodHandle CALL_GUARDED = VALID.guardWithTest(FLIP, TRIPLE);
    /** Decoys and then MUTABLE, so that the change needs no never-taken branch, which would deoptimize too early. */
    static final MutableCallSite[] PLAN = new MutableCallSite[2 * HOT >> 16];
    static int calls;

    static MethodHandle find(String name) {
        try {
            return MethodHandles.lookup().findStatic(CallSiteChanges.class, name, methodType(long.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static long triple(long x) { return x * 3 + 1; }
    static long flip(long x) { return x ^ 0x5555; }

    /** Replaces itself between the two calls that step makes to it. */
    static long handover(long x) {
        if ((++calls & 0xFFFF) == 1) PLAN[calls >> 16].setTarget(TRIPLE);
        return x + 17;
    }

    static long step(long x) throws Throwable {
        x = (long) CALL_MUTABLE.invokeExact((long) CALL_MUTABLE.invokeExact(x));
        return (long) CALL_GUARDED.invokeExact((long) CALL_VOLATILE.invokeExact(x)) % 1_000_000_007;
    }

    static long run(long x, int count) throws Throwable {
        for (int i = 0; i < count; i++) x = step(x + i);
        return x;
    }

    public static void main(String[] args) throws Throwable {
        java.util.Arrays.fill(PLAN, new MutableCallSite(FLIP));
        PLAN[PLAN.length - 1] = MUTABLE;
        long x = run(1, HOT);
        System.out.println("replaced from inside: " + x);
        x = run(x, HOT / 3);
        Thread other = new Thread(() -> VOLATILE.setTarget(FLIP));
        other.start();
        other.join();
        System.out.println("replaced by another thread: " + (x = run(x, HOT / 3)));
        SwitchPoint.invalidateAll(new SwitchPoint[] {VALID});
        System.out.println("switch point invalidated: " + (x = run(x, HOT / 3)));
        for (int i = 0; i < 100; i++) {
            MUTABLE.setTarget(i % 2 == 0 ? FLIP : MethodHandles.filterReturnValue(TRIPLE, FLIP));
            x = run(x, 5000);
        }
        System.out.println("replaced again and again: " + x);
    }
}
