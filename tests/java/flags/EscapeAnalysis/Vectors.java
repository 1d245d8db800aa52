import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

public class Vectors {
    record Vector(long x, long y) {
        Vector plus(Vector other) { return new Vector(x + other.x, y + other.y); }
    }

    static long length(int i) {
        Vector sum = new Vector(i, 1).plus(new Vector(2, i));
        return sum.x() * sum.y();
    }

    public static void main(String[] args) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int calls = 50_000;
        long total = 0, bytes = 0;
        for (int round = 0; round < 20; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < calls; i++) total += length(i);
            bytes = threads.getCurrentThreadAllocatedBytes() - before;
        }
        System.out.println("total " + total + ", still allocating " + (bytes > calls));
    }
}
