// A listener that is busy while collections happen still hears of each, in order.
// modes: default
// flags: -XX:+UseG1GC -Xmn4m
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.ManagementFactory;
import java.util.concurrent.*;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class EveryPause {
    static final int PAUSES = 20;
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        var allCollected = new CompletableFuture<Void>();
        var heard = new LinkedBlockingQueue<GarbageCollectionNotificationInfo>();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> {
                allCollected.join();
                heard.add(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData()));
            }, null, null);
        }
        for (int i = 0; i < PAUSES; i++) {
            for (int k = 0; k < 6000; k++) sink = new byte[1000];
            System.gc();
        }
        allCollected.complete(null);
        long latest = 0;
        for (int full = 0; full < PAUSES; ) {
            var info = heard.take();
            if (info.getGcInfo().getStartTime() < latest) System.out.println("out of order");
            latest = info.getGcInfo().getStartTime();
            if (info.getGcCause().equals("System.gc()")) System.out.println(++full + " is " + info.getGcInfo().getId());
        }
    }
}
