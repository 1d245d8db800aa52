// What the thread bean, Thread.print, Thread.dump_to_file and a heap dump say of virtual threads and their carriers.
// releases: 21 25
// modes: default quick
// slow: compiled
// flags: -Djdk.virtualThreadScheduler.parallelism=6
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.management.ObjectName;

public class ToolViews extends Hprof {
    static class Left { }
    static class Right { }
    static class Held { }
    static class Awaited { }
    static class Blocker { }
    static class InParkedFrame { }
    static class InMountedFrame { }

    static final Object left = new Left(), right = new Right(), held = new Held();
    static volatile int crossed;

    static void cross(Object first, Object second) {
        synchronized (first) {
            Object local = first == left ? new InMountedFrame() : null;
            escaped = local;
            escaped = null;
            synchronized (ToolViews.class) { crossed++; }
            while (crossed < 2) Thread.onSpinWait();
            synchronized (second) { Reference.reachabilityFence(local); }
        }
    }

    /** An initialiser pins its thread. */
    static class Pinned {
        static { cross(left, right); }
    }

    static volatile Object escaped;

    static void idle() {
        Object local = escaped = new InParkedFrame();
        escaped = null;
        while (crossed < 3) LockSupport.park(new Blocker());
        Reference.reachabilityFence(local);
    }

    static void hold() {
        synchronized (held) {
            while (true) LockSupport.park();
        }
    }

    static void block() {
        synchronized (held) { crossed++; }
    }

    static void await() {
        Object lock = new Awaited();
        synchronized (lock) {
            try {
                lock.wait(3_600_000);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static Thread start(Thread.Builder builder, String name, Thread.State state, Runnable task) throws Exception {
        Thread thread = builder.name(name).start(task);
        while (state != null && thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static String command(String operation, String... arguments) throws Exception {
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), operation, new Object[] {arguments},
                new String[] {String[].class.getName()});
    }

    /** Of each thread that has `mark`, its heading and the lines that concern this test, without ids and times. */
    static void show(String dump, String mark) {
        Stream.of(dump.split("\n\n")).filter(thread -> thread.contains(mark)).map(thread -> thread.lines()
                .filter(line -> line.matches("(#.*|.*ToolViews[.$][A-Za-z]+[(>@)].*|.*Carrying.*)"))
                .map(line -> line.replaceAll("#\\d+|0x\\w+|@\\w+|\\d+-\\d+-.*|:\\d+", "").strip()).toList().toString())
                .sorted().forEach(System.out::println);
    }

    public static void main(String[] args) throws Exception {
        Thread rival = start(Thread.ofPlatform().daemon(), "rival", null, () -> cross(right, left));
        Thread pinned = start(Thread.ofVirtual(), "v-pinned", null, () -> new Pinned());
        while (crossed < 2 || pinned.getState() != Thread.State.BLOCKED || rival.getState() != Thread.State.BLOCKED)
            Thread.sleep(1);
        start(Thread.ofVirtual(), "v-parked", Thread.State.WAITING, ToolViews::idle);
        start(Thread.ofVirtual(), "v-holder", Thread.State.WAITING, ToolViews::hold);
        start(Thread.ofVirtual(), "v-blocked", Thread.State.BLOCKED, ToolViews::block);
        start(Thread.ofVirtual(), "v-waiter", Thread.State.TIMED_WAITING, ToolViews::await);
        Thread late = start(Thread.ofPlatform().daemon(), "late", Thread.State.BLOCKED, ToolViews::block);

        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        long owner = bean.getThreadInfo(rival.threadId()).getLockOwnerId();
        ThreadInfo carrier = bean.getThreadInfo(new long[] {owner}, true, true)[0];
        System.out.println("the carrier is " + carrier.getThreadState() + " on " + carrier.getLockInfo().getClassName()
                + " " + carrier.getLockOwnerName() + ", in " + carrier.getStackTrace()[0].getMethodName()
                + ", and holds " + Arrays.toString(carrier.getLockedMonitors()));
        System.out.println("the holder has a carrier: " + (bean.getThreadInfo(late.threadId()).getLockOwnerId() != -1));
        System.out.println("deadlocks " + Arrays.toString(bean.findDeadlockedThreads()));

        // The stock JVM of 21 leaves out the frames of mounted threads.
        String print = command("threadPrint");
        if (Runtime.version().feature() > 21) show(print, "Carrying");
        else System.out.println(print.contains("Carrying virtual thread #" + pinned.threadId()));
        command("threadDumpToFile", Path.of("threads.txt").toAbsolutePath().toString());
        show(Files.readString(Path.of("threads.txt")), "\"v-");
        command("threadDumpToFile", "-format=json", "-overwrite", Path.of("threads.txt").toAbsolutePath().toString());
        System.out.println(Files.readString(Path.of("threads.txt")).contains("\"name\": \"v-parked\""));

        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("self.hprof", true);
        read("self.hprof");
        TreeSet<String> roots = new TreeSet<>();
        instances.forEach((id, instance) -> {
            valuesOf(instance);
            String name = classNames.get(instance.kind());
            if (name.startsWith("ToolViews$In")) roots.add(name + " held by " + frameRoots.get(id));
        });
        checkThatNothingDangles();
        // The stock JVM of 21 leaves out the frames of unmounted threads.
        if (Runtime.version().feature() == 21 && !System.getProperty("java.vm.name").contains("Kiln"))
            if (roots.remove("ToolViews$InParkedFrame held by null")) roots.add("ToolViews$InParkedFrame held by idle");
        System.out.println(roots);
    }
}
