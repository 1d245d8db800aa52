import com.sun.management.*;
import java.lang.management.ManagementFactory;

public class Handover {
    int count;

    synchronized void increment() { count++; }

    public static void main(String[] args) throws Exception {
        Handover[] counters = new Handover[100];
        java.util.Arrays.setAll(counters, i -> new Handover());
        Runnable work = () -> {
            for (int i = 0; i < 200_000; i++) counters[i % counters.length].increment();
        };
        work.run();
        int hash = counters[0].hashCode();
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
        VMOption option = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("UseBiasedLocking");
        System.out.println(option.getValue() + " from " + option.getOrigin() + ", count "
                + java.util.Arrays.stream(counters).mapToInt(counter -> counter.count).sum() + ", same hash " + (hash == counters[0].hashCode()));
    }
}
