// releases: 21 25
// modes: default
// flags: -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** The pause that ends concurrent marking has a collector bean of its own, which counts and announces it. */
public class ConcurrentPauses {
    public static void main(String[] args) {
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        collectors.forEach(each -> System.out.println(each.getName() + " " + Arrays.toString(each.getMemoryPoolNames())));
        GarbageCollectorMXBean concurrent = collectors.get(1);
        var heard = new CompletableFuture<GarbageCollectionNotificationInfo>();
        ((NotificationEmitter) concurrent).addNotificationListener((notification, handback) ->
                heard.complete(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())), null, null);
        System.out.println("before " + concurrent.getCollectionCount());
        System.gc();
        var info = heard.join();
        System.out.println(info.getGcName() + ", " + info.getGcAction() + ", " + info.getGcCause());
        System.out.println("counted " + (concurrent.getCollectionCount() > 0) + ", full " + collectors.get(2).getCollectionCount());
    }
}
