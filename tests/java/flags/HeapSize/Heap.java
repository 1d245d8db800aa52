import java.lang.management.*;
import java.util.ArrayList;

public class Heap {
    public static void main(String[] args) {
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        long max = Runtime.getRuntime().maxMemory();
        System.out.println("initial " + (heap.getInit() >> 20) + " MB, maximum " + (max >> 20) + " MB, starts near the initial size "
                + (heap.getCommitted() >= heap.getInit() && heap.getCommitted() <= heap.getInit() + max / 8));
        if (args.length > 0) {
            ArrayList<byte[]> kept = new ArrayList<>();
            try {
                while (true) kept.add(new byte[10_000]);
            } catch (OutOfMemoryError error) {
                long held = kept.size() * 10_000L;
                kept.clear();
                System.out.println(error.getMessage() + " between 85% and 100% of the maximum: " + (held > 0.85 * max && held < max));
            }
        }
    }
}
