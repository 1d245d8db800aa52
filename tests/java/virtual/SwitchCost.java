// releases: 21 25
// modes: interpreted quick compiled
// stock: no
// javac: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
// flags: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED -Xss8m
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** A switch allocates what it copies, so this shows that it copies only the newest frames of a deep stack. */
public class SwitchCost {
    static final ContinuationScope SCOPE = new ContinuationScope("test");
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final int SWITCHES = 2000;

    static int under(int depth) {
        if (depth > 0) return under(depth - 1) + 1;
        for (int i = 0; i <= SWITCHES; i++) Continuation.yield(SCOPE);
        return 0;
    }

    public static void main(String[] args) {
        int[] result = {0};
        Continuation continuation = new Continuation(SCOPE, () -> result[0] = under(20_000));
        long start = THREADS.getCurrentThreadAllocatedBytes();
        continuation.run();
        long frozen = THREADS.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < SWITCHES; i++) continuation.run();
        long each = (THREADS.getCurrentThreadAllocatedBytes() - frozen) / SWITCHES;
        continuation.run();
        if (frozen - start < 100_000) throw new AssertionError("the first freeze took " + (frozen - start));
        if (each > 1500) throw new AssertionError(each + " bytes for each switch");
        if (result[0] != 20_000) throw new AssertionError(result[0]);
    }
}
