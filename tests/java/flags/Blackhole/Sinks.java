import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Computes values that only an empty method takes, as a benchmark does. */
public class Sinks {
    static int counted;

    static void sink(boolean z, int i, long j, float f, double d, Object object) { }

    static void sinkAndCount(int i) { counted++; }

    static void work(int i) {
        sink(i % 2 == 0, i * 12345, 1L, i / 3f, Math.sqrt(i), new int[4]);
        sinkAndCount(i);
    }

    public static void main(String[] args) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int i = 0; i < 200_000; i++) work(i);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) work(i);
        System.out.println("allocating " + (threads.getCurrentThreadAllocatedBytes() - before > 10_000) + ", counted " + counted);
    }
}
