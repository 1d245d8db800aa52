// releases: 21 25
// modes: interpreted quick compiled
// stock: no
// flags: -XX:StressContinuationInterval=7
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Under the stress flag a platform thread's frames are frozen too: code that allocates nothing then fills chunks. */
public class StressedFrames {
    static synchronized long fibonacci(int n) {
        long sum = n < 2 ? n : 0;
        for (int back = 1; back <= 2 && n >= 2; back++) sum += fibonacci(n - back);
        return sum;
    }

    public static void main(String[] args) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        long result = fibonacci(25);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        if (result != 75025 || Thread.holdsLock(StressedFrames.class)) throw new AssertionError(result);
        if (allocated < 5000) throw new AssertionError("only " + allocated + " bytes of chunks");
    }
}
