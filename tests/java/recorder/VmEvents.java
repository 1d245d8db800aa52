// Every event that the VM supplies is recorded, with values that agree with the program and the management beans.
// FlightRecording.sh has the samples of running code and of allocations.
// flags: -XX:+UseG1GC -Xmx64m -XX:MaxGCPauseMillis=123 -XX:+ExplicitGCInvokesConcurrent -XX:MaxRAMPercentage=30 -XX:HeapDumpPath=here -Dcolour=teal
// unstressed: trained
// modes: default
// slow: quick compiled
import java.lang.management.*;
import java.lang.ref.WeakReference;
import java.net.*;
import java.nio.channels.Selector;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;

public class VmEvents {
    public static class Passing {}
    static class Signal {}

    static final Map<String, Predicate<RecordedEvent>> wanted = new TreeMap<>();
    static volatile Object sink;

    /* Some event of that name must pass the test, if this release has such events. */
    static void expect(String name, Predicate<RecordedEvent> test) { wanted.put("jdk." + name, test); }

    static boolean is(RecordedEvent e, String field, Object value) { return String.valueOf(value).equals(String.valueOf((Object) e.getValue(field))); }
    static boolean ofClass(RecordedEvent e, String field, Class<?> type) { return e.getClass(field) != null && e.getClass(field).getName().equals(type.getName()); }
    static boolean byThread(RecordedEvent e, String field, String name) { return e.getThread(field) != null && name.equals(e.getThread(field).getJavaName()); }
    static boolean within(RecordedEvent e, String method) { return e.getStackTrace() != null && e.getStackTrace().getFrames().stream().anyMatch(f -> f.getMethod().getName().equals(method)); }
    static boolean ascend(RecordedEvent e, String... fields) {
        double last = 0;
        for (String field : fields) if (last > (last = e.getDouble(field))) return false;
        return last > 0;
    }

    static void threads() throws Exception {
        Signal signal = new Signal();
        Thread main = Thread.currentThread();
        Thread notifier = new Thread(() -> {
            while (main.getState() != Thread.State.WAITING || ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < 30_000_000) sink = new int[10];
            synchronized (signal) { signal.notify(); }
        }, "notifier");
        synchronized (signal) {
            notifier.start();
            signal.wait();
        }
        notifier.join();
        long until = System.currentTimeMillis() + 50;
        while (System.currentTimeMillis() < until) LockSupport.parkUntil(signal, until);
        try (Selector selector = Selector.open()) { selector.select(300); }

        expect("ThreadStart", e -> byThread(e, "thread", "notifier") && byThread(e, "parentThread", "main") && e.getThread("thread").getOSThreadId() > 0);
        expect("ThreadEnd", e -> byThread(e, "thread", "notifier"));
        expect("ThreadCPULoad", e -> byThread(e, "eventThread", "notifier") && e.getFloat("user") + e.getFloat("system") > 0 && e.getFloat("user") <= 1);
        expect("JavaMonitorWait", e -> ofClass(e, "monitorClass", Signal.class) && byThread(e, "notifier", "notifier") && !e.getBoolean("timedOut") && within(e, "threads"));
        expect("ThreadPark", e -> ofClass(e, "parkedClass", Signal.class) && e.getInstant("until").toEpochMilli() == until && e.getLong("timeout") == Long.MIN_VALUE);
        expect("NativeMethodSample", e -> byThread(e, "sampledThread", "main") && within(e, "select") && e.getStackTrace().getFrames().get(0).getType().equals("Native"));
        expect("JavaThreadStatistics", e -> ascend(e, "daemonCount", "activeCount", "peakCount", "accumulatedCount"));
        expect("ThreadAllocationStatistics", e -> byThread(e, "thread", "main") && e.getLong("allocated") > 100_000_000);
        expect("JavaMonitorStatistics", e -> e.getLong("count") >= 0);
        expect("ThreadDump", e -> e.getString("result").contains("at VmEvents.main("));
    }

    static void heap() {
        for (int i = 0; i < 120_000; i++) sink = new byte[1000];
        for (int i = 0; i < 5; i++) sink = new long[500_000];
        System.gc();
        expect("ObjectAllocationInNewTLAB", e -> ofClass(e, "objectClass", byte[].class) && ascend(e, "allocationSize", "tlabSize") && within(e, "heap"));
        expect("ObjectAllocationOutsideTLAB", e -> ofClass(e, "objectClass", long[].class) && e.getLong("allocationSize") > 4_000_000 && within(e, "heap"));
        long most = Runtime.getRuntime().maxMemory();
        expect("GarbageCollection", e -> is(e, "name", "G1Old") && is(e, "cause", "System.gc()") && ascend(e, "longestPause", "sumOfPauses"));
        expect("YoungGarbageCollection", e -> e.getInt("tenuringThreshold") > 0);
        expect("OldGarbageCollection", e -> !e.getDuration().isZero());
        expect("G1GarbageCollection", e -> is(e, "type", "Concurrent Start"));
        expect("GCPhasePause", e -> is(e, "name", "GC Pause") && !e.getDuration().isZero());
        expect("GCCPUTime", e -> e.getLong("userTime") >= 0 && e.getLong("realTime") >= 0);
        expect("GCHeapSummary", e -> is(e, "when", "Before GC") && ascend(e, "heapUsed", "heapSpace.committedSize", "heapSpace.reservedSize"));
        expect("G1HeapSummary", e -> is(e, "when", "Before GC") && ascend(e, "edenUsedSize", "edenTotalSize"));
        expect("MetaspaceSummary", e -> is(e, "when", "After GC") && e.getLong("gcThreshold") > 0 && ascend(e, "classSpace.used", "metaspace.used", "metaspace.committed", "metaspace.reserved"));
        expect("SystemGC", e -> e.getBoolean("invokedConcurrent") && within(e, "heap"));
        expect("ExecuteVMOperation", e -> e.getBoolean("safepoint") && !e.getString("operation").isEmpty());
        expect("GCConfiguration", e -> is(e, "youngCollector", "G1New") && is(e, "oldCollector", "G1Old") && e.getDuration("pauseTarget").toMillis() == 123);
        var vmFlags = ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class);
        long alignment = Long.parseLong(vmFlags.getVMOption("ObjectAlignmentInBytes").getValue());
        boolean isCompressed = Boolean.parseBoolean(vmFlags.getVMOption("UseCompressedOops").getValue());
        expect("GCHeapConfiguration", e -> e.getLong("maxSize") == most && e.getLong("objectAlignment") == alignment
                && e.getBoolean("usesCompressedOops") == isCompressed && e.getInt("heapAddressBits") == (isCompressed ? 32 : 64));
        expect("GCSurvivorConfiguration", e -> e.getInt("maxTenuringThreshold") == 15);
        expect("YoungGenerationConfiguration", e -> e.getInt("newRatio") == 2);
        expect("GCHeapMemoryUsage", e -> ascend(e, "used", "committed", "max") && e.getLong("max") == most);
        expect("GCHeapMemoryPoolUsage", e -> is(e, "name", "G1 Old Gen") && ascend(e, "used", "committed"));
    }

    static WeakReference<Class<?>> loadApart() throws Exception {
        URL folder = VmEvents.class.getProtectionDomain().getCodeSource().getLocation();
        try (var loader = new URLClassLoader("apart", new URL[] {folder}, null)) { return new WeakReference<>(Class.forName(Passing.class.getName(), false, loader)); }
    }

    static void classes() throws Exception {
        for (var passing = loadApart(); !passing.refersTo(null); ) System.gc();
        Predicate<RecordedEvent> apart = e -> e.getValue("definingClassLoader") instanceof RecordedClassLoader loader && "apart".equals(loader.getName());
        expect("ClassLoad", apart.and(e -> ofClass(e, "loadedClass", Passing.class) && within(e, "loadApart")));
        expect("ClassDefine", apart.and(e -> ofClass(e, "definedClass", Passing.class)));
        expect("ClassUnload", apart.and(e -> ofClass(e, "unloadedClass", Passing.class)));
        expect("ClassLoadingStatistics", e -> ascend(e, "unloadedClassCount", "loadedClassCount") && e.getLong("unloadedClassCount") > 0);
        expect("ClassLoaderStatistics", e -> e.getValue("classLoader") instanceof RecordedClassLoader loader && "app".equals(loader.getName())
            && e.getLong("classCount") > 0 && ascend(e, "blockSize", "chunkSize"));
    }

    static int rare(int x) { return x < 0 ? String.valueOf(x).length() : x & 7; }

    static int hot(int from) {
        int sum = 0;
        for (int i = 0; i < 1000; i++) sum += rare(from + i);
        return sum;
    }

    static void code() {
        var threads = ManagementFactory.getThreadMXBean();
        for (long end = threads.getCurrentThreadCpuTime() + 500_000_000; threads.getCurrentThreadCpuTime() < end; ) sink = hot(0);
        sink = hot(-5);
        Predicate<RecordedEvent> ours = e -> e.getValue("method") instanceof RecordedMethod method && method.getName().equals("rare");
        expect("Compilation", ours.and(e -> e.getBoolean("succeded") && !e.getBoolean("isOsr") && e.getLong("codeSize") > 0 && e.getInt("compileLevel") > 0));
        expect("Deoptimization", ours.and(e -> e.getInt("lineNumber") > 0 && e.getString("reason") != null && e.getString("instruction") != null && within(e, "code")));
        expect("CompilerStatistics", e -> ascend(e, "standardCompileCount", "compileCount") && ascend(e, "peakTimeSpent", "totalTimeSpent"));
        expect("CompilerConfiguration", e -> e.getInt("threadCount") > 0);
        expect("CodeCacheStatistics", e -> ascend(e, "methodCount", "entryCount") && e.getLong("unallocatedCapacity") > 0);
        expect("CodeCacheConfiguration", e -> e.getLong("reservedSize") > 0 && ascend(e, "startAddress", "reservedTopAddress"));
    }

    static void process() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        expect("JVMInformation", e -> is(e, "jvmName", runtime.getVmName()) && e.getLong("pid") == runtime.getPid() && e.getString("jvmArguments").contains("-Dcolour=teal")
            && Math.abs(e.getInstant("jvmStartTime").toEpochMilli() - runtime.getStartTime()) < 1000);
        expect("InitialSystemProperty", e -> is(e, "key", "colour") && is(e, "value", "teal"));
        expect("InitialEnvironmentVariable", e -> is(e, "key", "PATH") && is(e, "value", System.getenv("PATH")));
        expect("BooleanFlag", e -> is(e, "name", "UseG1GC") && e.getBoolean("value") && is(e, "origin", "Command line"));
        expect("LongFlag", e -> is(e, "name", "AutoBoxCacheMax") && is(e, "value", 128) && is(e, "origin", "Default"));
        expect("UnsignedLongFlag", e -> is(e, "name", "MaxHeapSize") && is(e, "value", 64 << 20));
        expect("DoubleFlag", e -> is(e, "name", "MaxRAMPercentage") && is(e, "value", 30.0));
        expect("StringFlag", e -> is(e, "name", "HeapDumpPath") && is(e, "value", "here"));
        expect("OSInformation", e -> e.getString("osVersion").contains(System.getProperty("os.version")));
        expect("CPUInformation", e -> ascend(e, "sockets", "cores", "hwThreads") && !e.getString("cpu").isEmpty());
        expect("CPULoad", e -> ascend(e, "jvmUser", "machineTotal") && e.getFloat("machineTotal") <= 1);
        expect("ThreadContextSwitchRate", e -> e.getFloat("switchRate") >= 0);
        expect("PhysicalMemory", e -> ascend(e, "usedSize", "totalSize"));
        expect("SwapSpace", e -> e.getLong("freeSize") <= e.getLong("totalSize") || e.getLong("totalSize") <= 0);
        expect("ResidentSetSize", e -> ascend(e, "size", "peak"));
        expect("NativeLibrary", e -> e.getString("name").endsWith("/libjava.so") && e.getLong("baseAddress") > 0);
    }

    public static void main(String[] args) throws Exception {
        Path file = Path.of("vm.jfr");
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            for (String name : "JavaMonitorWait ThreadPark Compilation ExecuteVMOperation ClassLoad ClassDefine ClassUnload GCCPUTime ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB".split(" "))
                recording.enable("jdk." + name).withThreshold(Duration.ZERO).withStackTrace();
            for (String name : List.of("CPULoad", "ThreadContextSwitchRate", "CompilerStatistics", "ResidentSetSize"))
                recording.enable("jdk." + name).withPeriod(Duration.ofMillis(200));
            for (String name : List.of("JavaThreadStatistics", "ClassLoadingStatistics", "JavaMonitorStatistics", "ThreadDump"))
                recording.enable("jdk." + name).with("period", "endChunk");
            recording.start();
            threads();
            heap();
            classes();
            code();
            process();
            recording.stop();
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        for (EventType type : FlightRecorder.getFlightRecorder().getEventTypes().stream().sorted(Comparator.comparing(EventType::getName)).toList()) {
            Predicate<RecordedEvent> test = wanted.get(type.getName());
            if (test == null) continue;
            List<RecordedEvent> found = events.stream().filter(e -> e.getEventType().getName().equals(type.getName())).toList();
            if (found.stream().noneMatch(test)) throw new AssertionError(type.getName() + ": " + found.size() + ", the last " + found.subList(Math.max(0, found.size() - 1), found.size()));
            System.out.println(type.getName());
        }
    }
}
