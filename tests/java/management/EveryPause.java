// A listener that is busy while collections happen still hears of each, in order.
// modes: default
// flags: -XX:+UseG1GC
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.ManagementFactory;
import java.util.concurrent.*;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class EveryPause {
    static final int PAUSES = 20;

    public static void main(String[] args) throws Exception {
        var allCollected = new CompletableFuture<Void>();
        var heard = new LinkedBlockingQueue<Long>();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> {
                allCollected.join();
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()")) heard.add(info.getGcInfo().getId());
            }, null, null);
        }
        for (int i = 0; i < PAUSES; i++) System.gc();
        allCollected.complete(null);
        long first = heard.take();
        for (int i = 1; i < PAUSES; i++) System.out.println(heard.take() - first);
    }
}
