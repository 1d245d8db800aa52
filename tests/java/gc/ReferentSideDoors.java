// A referent that the program reads without get() during concurrent marking stays alive, and no Reference is cloned.
// flags: -XX:+ExplicitGCInvokesConcurrent --add-opens=java.base/java.lang.ref=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED
// modes: default interpreted
// stock: no
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.function.Function;

public class ReferentSideDoors {
    static final class CloneableReference extends WeakReference<Object> implements Cloneable {
        CloneableReference() { super(new Object()); }
    }

    static MethodHandles.Lookup inside(Class<?> type) throws IllegalAccessException {
        return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    }

    static void checkKept(String way, Function<Reference<?>, Object> read) throws InterruptedException {
        read.apply(new WeakReference<>(way)); // links the call
        Object[] holder = {new int[] {42}};
        Reference<?> reference = new WeakReference<>(holder[0]);
        System.gc();
        holder[0] = null;
        Thread collector = SlowCycle.start();
        holder[0] = read.apply(reference);
        collector.join();
        if (holder[0] != null && reference.refersTo(null)) throw new AssertionError(way + " lost the referent");
    }

    static void checkNotCloned() throws Throwable {
        MethodHandle clone =
            inside(Object.class).findSpecial(Object.class, "clone", MethodType.methodType(Object.class), Object.class);
        try {
            clone.invoke(new CloneableReference());
        } catch (CloneNotSupportedException expected) {
            return;
        }
        throw new AssertionError("a Reference was cloned");
    }

    public static void main(String[] args) throws Throwable {
        VarHandle referent = inside(Reference.class).findVarHandle(Reference.class, "referent", Object.class);
        SlowCycle.prepare();
        checkKept("a volatile read", reference -> referent.getVolatile(reference));
        checkKept("a failed exchange", reference -> referent.compareAndExchange(reference, null, null));
        checkNotCloned();
    }
}
