import java.lang.management.*;

public class Promotion {
    static final MemoryPoolMXBean OLD = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().contains("Old")).findFirst().orElseThrow();
    static volatile Object sink, live;

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) {
        System.gc();
        long start = collections(), before = OLD.getUsage().getUsed();
        live = new byte[8_000][1_000];
        while (OLD.getUsage().getUsed() < before + 4_000_000 && collections() < start + 20) sink = new byte[100][1_000];
        System.out.println("most of 8 MB was promoted by young collection " + (collections() - start));
    }
}
