// modes: default
// flags: -Xmx96m -Xmn16m -XX:+UseG1GC
// flags: -Xmx96m -Xmn16m -XX:+UseParallelGC
// flags: -Xmx96m -Xmn16m -XX:+UseSerialGC
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/** The pools' limits, thresholds and managers under each collector, and peaks that nobody was looking at. */
public class Pools {
    static volatile Object kept;

    static String describe(MemoryPoolMXBean pool) {
        MemoryUsage usage = pool.getUsage();
        return pool.getName() + ": has a limit " + (usage.getMax() > 0)
                + ", thresholds " + pool.isUsageThresholdSupported() + " " + pool.isCollectionUsageThresholdSupported()
                + ", managed by " + new TreeSet<>(List.of(pool.getMemoryManagerNames()));
    }

    static long sumOutsideHeap() {
        long sum = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            sum += pool.getType() == MemoryType.NON_HEAP ? pool.getUsage().getUsed() : 0;
        }
        return sum;
    }

    public static void main(String[] args) {
        kept = new byte[3000][10_000];
        System.gc();
        kept = null;
        System.gc();
        System.gc();
        System.gc();
        List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> !pool.getName().contains("Code"))
                .sorted(Comparator.comparing(MemoryPoolMXBean::getName)).toList();
        System.out.println("the total outside the heap covers its pools " + (sumOutsideHeap()
                <= ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() + 50_000));
        for (MemoryPoolMXBean pool : pools) {
            System.out.println(describe(pool));
            if (pool.getName().contains("Eden")) {
                MemoryUsage usage = pool.getUsage();
                System.out.println("  within -Xmn " + (usage.getInit() > 0 && usage.getMax() <= 16 << 20));
            }
            if (pool.getName().endsWith("Gen")) {
                System.out.println("  held the arrays " + (pool.getPeakUsage().getUsed() > 30_000_000));
                pool.resetPeakUsage();
                System.out.println("  after a reset " + (pool.getPeakUsage().getUsed() > 30_000_000));
            }
        }
    }
}
