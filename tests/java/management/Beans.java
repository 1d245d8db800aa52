// flags: -XX:+UseG1GC -Xmx64m -XX:MaxGCPauseMillis=77
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** What metrics libraries ask for as they start: flags, allocation, CPU time and news of collections. */
public class Beans {
    static volatile Object sink;

    static void flags() {
        var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : new String[] {"MaxGCPauseMillis", "MaxHeapSize", "MaxRAMPercentage", "UseCompressedOops"}) {
            System.out.println(name + "=" + diagnostics.getVMOption(name).getValue());
        }
        System.out.println(diagnostics.getVMOption("MaxGCPauseMillis").getOrigin());
        try {
            diagnostics.getVMOption("NoSuchFlag");
        } catch (IllegalArgumentException expected) {
            System.out.println(expected.getMessage());
        }
    }

    static void threads() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] ids = {Thread.currentThread().getId(), Long.MAX_VALUE};
        long before = threads.getThreadAllocatedBytes(ids)[0];
        sink = new byte[3 << 20];
        System.out.println("megabytes allocated " + ((threads.getThreadAllocatedBytes(ids[0]) - before) >> 20));
        System.out.println("has run " + (threads.getThreadCpuTime(ids)[0] > 0) + ", no such thread " + threads.getThreadUserTime(ids)[1]);
    }

    static void collections() throws Exception {
        var news = new CompletableFuture<GarbageCollectionNotificationInfo>();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()")) {
                    news.complete(info);
                }
            }, null, null);
        }
        while (!news.isDone()) {
            System.gc();
            Thread.sleep(100);
        }
        var info = news.get();
        System.out.println(info.getGcName() + ", " + info.getGcAction() + ", keeps the array "
                + (info.getGcInfo().getMemoryUsageAfterGc().get("G1 Old Gen").getUsed() > 3 << 20));
    }

    public static void main(String[] args) throws Exception {
        flags();
        threads();
        collections();
    }
}
