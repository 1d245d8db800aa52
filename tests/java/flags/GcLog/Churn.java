import java.lang.management.*;

public class Churn {
    static volatile Object sink;

    public static void main(String[] args) {
        for (int i = 0; i < 10_000; i++) sink = new byte[10_000];
        System.gc();
        System.err.println(ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum());
    }
}
