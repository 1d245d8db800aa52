public class Heap {
    public static void main(String[] args) {
        long initial = java.lang.management.ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getInit();
        System.out.println((initial >> 20) + " MB initially, at most " + (Runtime.getRuntime().maxMemory() >> 20) + " MB");
    }
}
