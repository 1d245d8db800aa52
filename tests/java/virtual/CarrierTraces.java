// releases: 21 25
// modes: default compiled
// flags: -Djdk.virtualThreadScheduler.parallelism=1
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** A mounted virtual thread's trace has only its own frames, frozen ones too, and its carrier's has none of them. */
public class CarrierTraces {
    static volatile boolean spinning, stop;

    static void below(int depth) {
        if (depth > 0) {
            below(depth - 1);
            return;
        }
        Thread.yield();
        spinning = true;
        while (!stop) Thread.onSpinWait();
    }

    static String describe(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(e -> e.getMethodName().equals("below")).count() + " below, oldest "
                + trace[trace.length - 1].getClassName();
    }

    public static void main(String[] args) throws Exception {
        Thread thread = Thread.startVirtualThread(() -> below(60));
        while (!spinning) Thread.sleep(1);
        Thread carrier = Thread.getAllStackTraces().keySet().stream()
                .filter(t -> t.getName().startsWith("ForkJoinPool-1-worker")).findAny().orElseThrow();
        System.out.println("virtual: " + describe(thread.getStackTrace()));
        StackTraceElement[] trace = carrier.getStackTrace();
        System.out.println("carrier: " + describe(trace) + ", newest " + trace[0].getClassName() + "." + trace[0].getMethodName());
        System.out.println("among all: " + describe(Thread.getAllStackTraces().get(carrier)));
        System.out.println("bean: "
                + describe(ManagementFactory.getThreadMXBean().getThreadInfo(carrier.threadId(), 100).getStackTrace()));
        stop = true;
        thread.join();
    }
}
