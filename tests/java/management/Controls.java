// modes: default
// flags: -XX:+UseG1GC -Xms128m -Xmx128m
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.util.Comparator;
import java.util.concurrent.*;
import javax.management.NotificationEmitter;

/** What a console can switch on: thresholds on pools, the timing of waits, and flags. */
public class Controls {
    static volatile Object live;

    public static void main(String[] args) throws Exception {
        thresholds();
        waitTimes();
        flags();
    }

    static void thresholds() throws InterruptedException {
        BlockingQueue<String> notices = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((notice, handback) -> notices.add(notice.getType()), null, null);
        MemoryPoolMXBean old = null;
        var pools = ManagementFactory.getMemoryPoolMXBeans();
        for (MemoryPoolMXBean pool : pools.stream().sorted(Comparator.comparing(MemoryPoolMXBean::getName)).toList()) {
            if (pool.getName().startsWith("Code")) continue;
            System.out.println(pool.getName() + " " + pool.isUsageThresholdSupported() + " " + pool.isCollectionUsageThresholdSupported());
            if (pool.getName().contains("Old")) old = pool;
        }
        old.setUsageThreshold(20 << 20);
        System.gc();
        System.out.println("exceeded " + old.isUsageThresholdExceeded());
        live = new byte[30 << 20];
        System.gc();
        System.out.println(notices.take());
        old.setCollectionUsageThreshold(20 << 20);
        for (int round = 0; round < 2; round++) {
            System.gc();
            System.out.println(notices.take());
        }
        System.out.println("counts " + old.getUsageThresholdCount() + " " + old.getCollectionUsageThresholdCount());
    }

    static synchronized void enter() {}

    static void waitTimes() throws InterruptedException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long self = Thread.currentThread().getId();
        System.out.println("unmeasured " + threads.getThreadInfo(self).getWaitedTime());
        threads.setThreadContentionMonitoringEnabled(true);
        Thread blocked = new Thread(Controls::enter);
        synchronized (Controls.class) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(5);
            Thread.sleep(50);
            ThreadInfo info = threads.getThreadInfo(blocked.getId());
            System.out.println("blocked " + (info.getBlockedTime() >= 40) + ", waited " + info.getWaitedTime());
            System.out.println("slept " + (threads.getThreadInfo(self).getWaitedTime() >= 40));
        }
    }

    static void flags() {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        String[][] changes = {{"HeapDumpPath", "dumps"}, {"PrintClassHistogram", "true"}, {"HeapDumpGzipLevel", "3"},
                              {"HeapDumpGzipLevel", "10"}, {"MaxHeapSize", "1"}, {"OnError", "true"}, {"UseZGC", "true"}};
        for (String[] change : changes) {
            try {
                bean.setVMOption(change[0], change[1]);
            } catch (IllegalArgumentException refusal) {
                System.out.print("refused: ");
            }
            System.out.println(bean.getVMOption(change[0]));
        }
    }
}
