import java.lang.management.*;

public class Humongous {
    static volatile Object kept;

    public static void main(String[] args) {
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().contains("Old")).findFirst().orElseThrow();
        for (int kilobytes : new int[] {300, 700, 3_000, 9_000}) {
            long before = old.getUsage().getUsed();
            kept = new byte[kilobytes << 10];
            System.out.println(kilobytes + " kB: " + (old.getUsage().getUsed() - before >= kilobytes << 10 ? "old" : "young"));
        }
    }
}
