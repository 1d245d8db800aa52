// Reference.reachabilityFence is an empty method, yet must keep its argument alive in compiled code, where it
// is inlined. There the same object without the fence is freed, which shows that nothing else holds it.
// modes: quick compiled
// stock: no
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

public class ReachabilityFence {
    static boolean survives(WeakReference<Object> watcher, boolean collects) {
        if (collects) System.gc();
        return !watcher.refersTo(null);
    }

    static boolean fenced(boolean collects) {
        Object object = new Object();
        boolean survived = survives(new WeakReference<>(object), collects);
        Reference.reachabilityFence(object);
        return survived;
    }

    static boolean unfenced(boolean collects) {
        Object object = new Object();
        return survives(new WeakReference<>(object), collects);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            // Often at first, so that every profile has seen a collection and no code leaves that path out.
            boolean collects = i % (i < 600 ? 50 : 1000) == 0;
            if (!fenced(collects)) throw new AssertionError("freed before the fence, in round " + i);
            unfenced(collects);
        }
        if (unfenced(true)) throw new AssertionError("kept without a fence");
    }
}
