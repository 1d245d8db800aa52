import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.*;
import javax.management.ObjectName;

/** Repeats a job on several threads for -Dsoak.seconds, and fails if it goes wrong or any resource keeps growing. */
public final class Soak {
    public interface Job {
        void run(Random random) throws Exception;
    }

    /** It may grow by a tenth and `slack` more, from the middle of the run to its end. */
    private record Gauge(String name, long slack, long[] readings) {
        Gauge(String name, long slack) {
            this(name, slack, new long[SAMPLES]);
        }

        long peak(int from, int to) {
            return Arrays.stream(readings, from, to).max().orElseThrow();
        }
    }

    private static final int SAMPLES = 20;
    private static volatile boolean isOver;

    public static void run(int threadCount, Job job) throws Exception {
        LongAdder done = new LongAdder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < threadCount; i++) {
            Random random = new Random(i);
            threads.add(new Thread(() -> repeat(job, random, done)));
            threads.get(i).start();
        }
        // Each inflated monitor holds a global reference.
        Gauge[] gauges = {new Gauge("resident KB", 32 << 10), new Gauge("metaspace KB", 4 << 10), new Gauge("code KB", 2 << 10),
                          new Gauge("global references", 2000), new Gauge("descriptors", 16), new Gauge("threads", 8)};
        for (int sample = 0; sample < SAMPLES; sample++) {
            long before = done.sum();
            Thread.sleep(Long.getLong("soak.seconds", 60) * 1000 / SAMPLES);
            long[] readings = read();
            StringBuilder line = new StringBuilder("jobs " + (done.sum() - before));
            for (int i = 0; i < gauges.length; i++) line.append(", " + gauges[i].name + " " + (gauges[i].readings[sample] = readings[i]));
            System.out.println(line);
        }
        isOver = true;
        for (Thread thread : threads) thread.join();
        for (Gauge gauge : gauges) {
            long middle = gauge.peak(SAMPLES / 4, SAMPLES * 5 / 8), end = gauge.peak(SAMPLES * 7 / 8, SAMPLES);
            require(end <= middle * 1.1 + gauge.slack, gauge.name + " grew from " + middle + " to " + end);
        }
    }

    public static void require(boolean holds, Object otherwise) {
        if (holds) return;
        System.err.println(otherwise);
        Runtime.getRuntime().halt(1);
    }

    private static void repeat(Job job, Random random, LongAdder done) {
        try {
            for (; !isOver; done.increment()) job.run(random);
        } catch (Throwable failure) {
            failure.printStackTrace();
            require(false, "a job failed");
        }
    }

    private static long[] read() throws Exception {
        System.gc();
        String status = Files.readString(Path.of("/proc/self/status"));
        Object dump = ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint", new Object[] {new String[0]}, new String[] {String[].class.getName()});
        return new long[] {numberAfter("VmRSS:", status), kilobytesIn("Metaspace"), kilobytesIn("Code"),
                           numberAfter("JNI global refs:", dump.toString()), descriptors(), numberAfter("Threads:", status)};
    }

    private static long numberAfter(String label, String text) {
        Matcher found = Pattern.compile(label + "\\s*(\\d+)").matcher(text);
        require(found.find(), "no " + label);
        return Long.parseLong(found.group(1));
    }

    private static long kilobytesIn(String pools) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().startsWith(pools))
                .mapToLong(pool -> pool.getUsage().getUsed()).sum() >> 10;
    }

    private static long descriptors() throws IOException {
        try (var listing = Files.list(Path.of("/proc/self/fd"))) {
            return listing.count();
        }
    }
}
