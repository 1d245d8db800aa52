// releases: 21 25
// modes: interpreted compiled
// stock: no
// javac: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
// flags: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED -Xss256k -Xmx24m
// stdout: ^endless recursion: StackOverflowError\nfull heap: OutOfMemoryError, then 5000\n$
import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** A freeze that has no room throws, and loses no frame. */
public class Exhaustion {
    static final ContinuationScope SCOPE = new ContinuationScope("test");

    static int endless(int depth) {
        if (depth % 100 == 0) Continuation.yield(SCOPE);
        return endless(depth + 1) + 1;
    }

    static List<long[]> ballast;
    static Throwable caught;

    static void fillHeap() {
        ballast = new ArrayList<>(2000);
        try {
            while (true) ballast.add(new long[2000]);
        } catch (OutOfMemoryError e) {
            ballast.removeLast();
        }
    }

    static int deep(int depth) {
        if (depth % 500 == 0) Continuation.yield(SCOPE);
        return depth > 0 ? deep(depth - 1) + 1 : yieldOnFullHeap(1000) - 1000;
    }

    static int yieldOnFullHeap(int depth) {
        if (depth > 0) return yieldOnFullHeap(depth - 1) + 1;
        List<Object> more = new ArrayList<>(10_000);
        fillHeap();
        try {
            while (true) more.add(new long[30]);
        } catch (OutOfMemoryError full) {
            try {
                Continuation.yield(SCOPE);
            } catch (OutOfMemoryError e) {
                caught = e;
            }
        }
        ballast = null;
        more.clear();
        return 0;
    }

    public static void main(String[] args) {
        Continuation recursion = new Continuation(SCOPE, () -> endless(0));
        try {
            while (true) recursion.run();
        } catch (StackOverflowError e) {
            System.out.println("endless recursion: StackOverflowError");
        }

        int[] result = {0};
        Continuation hungry = new Continuation(SCOPE, () -> result[0] = deep(5000));
        while (!hungry.isDone()) hungry.run();
        System.out.println("full heap: " + caught.getClass().getSimpleName() + ", then " + result[0]);
    }
}
