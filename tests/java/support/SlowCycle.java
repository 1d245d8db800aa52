import java.lang.management.ManagementFactory;

/** A concurrent cycle that lasts long enough to act during it. Needs -XX:+ExplicitGCInvokesConcurrent. */
final class SlowCycle {
    private static Object ballast;

    static void prepare() {
        for (int i = 0; i < 8_000_000; i++) ballast = new Object[] {ballast};
        System.gc();
    }

    /** Returns once marking has begun, with a thread that ends when the cycle does. */
    static Thread start() throws InterruptedException {
        var young = ManagementFactory.getGarbageCollectorMXBeans().get(0);
        long pauses = young.getCollectionCount();
        Thread collector = new Thread(System::gc);
        collector.start();
        while (young.getCollectionCount() == pauses) Thread.sleep(1);
        return collector;
    }
}
