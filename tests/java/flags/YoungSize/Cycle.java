import java.lang.management.*;
import java.util.List;

public class Cycle {
    static final List<GarbageCollectorMXBean> COLLECTORS = ManagementFactory.getGarbageCollectorMXBeans();
    static volatile Object sink;

    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) count += collector.getCollectionCount();
        return count;
    }

    static double megabytesUntilCollection() {
        long bytes = 0;
        for (long before = collections(); collections() == before; bytes += 16_000) sink = new byte[16_000];
        return bytes / (double) (1 << 20);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) megabytesUntilCollection();
        System.out.println("nearest power of two: " + (1 << Math.round(Math.log(megabytesUntilCollection()) / Math.log(2))) + " MB");
    }
}
