// releases: 21 25
// modes: default
// flags: -XX:+UseG1GC --finalization=disabled
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.management.*;

/** The diagnostic commands that 21 and 25 add or change, through that release's jcmd and through the bean. */
public class LaterCommands {
    static final String PID = Long.toString(ProcessHandle.current().pid());
    static final boolean IS_25 = Runtime.version().feature() >= 25;

    public static void main(String[] args) throws Exception {
        Thread.ofVirtual().start(() -> {}).join();
        Map<String, String> patterns = new LinkedHashMap<>();
        patterns.put("VM.classes", "fully_initialized .*LaterCommands");
        patterns.put("VM.classes -verbose", "IS_25");
        patterns.put("System.map", "r-xp .*libjava.so");
        patterns.put("System.dump_map -F=map.txt", "Memory map dumped to");
        patterns.put("System.native_heap_info", "<malloc version");
        patterns.put("GC.heap_info", IS_25 ? "total reserved \\d+K, committed \\d+K, used \\d+K" : "total \\d+K, used \\d+K");
        patterns.put("GC.finalizer_info", "Finalization is disabled");
        if (IS_25) {
            patterns.put("GC.heap_dump -parallel=2 heap-%p.hprof", "Heap dump file created");
            patterns.put("GC.run -h", "Syntax: GC.run");
            patterns.put("Thread.vthread_scheduler", "ForkJoinPool.*parallelism");
            patterns.put("Thread.vthread_pollers", "Read I/O pollers");
        }
        Files.write(Path.of("commands"), patterns.keySet());
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        // Not through a pipe: HotSpot writes some replies while this thread is stopped.
        new ProcessBuilder(jcmd, PID, "-f", "commands").redirectOutput(Path.of("reply").toFile()).start().waitFor();
        String reply = Files.readString(Path.of("reply"), java.nio.charset.StandardCharsets.ISO_8859_1);
        patterns.forEach((command, pattern) -> {
            if (!Pattern.compile(pattern).matcher(reply).find()) throw new AssertionError(command + " gave no " + pattern);
        });
        System.out.println(Files.readString(Path.of("map.txt")).contains("libjava.so"));
        System.out.println(Files.exists(Path.of("heap-" + PID + ".hprof")));

        MBeanInfo bean = ManagementFactory.getPlatformMBeanServer().getMBeanInfo(new ObjectName("com.sun.management:type=DiagnosticCommand"));
        for (MBeanOperationInfo operation : bean.getOperations()) {
            if (operation.getName().matches("threadVthread.*|vmClasses")) {
                Descriptor arguments = (Descriptor) operation.getDescriptor().getFieldValue("dcmd.arguments");
                System.out.println(operation.getName() + " " + operation.getDescriptor().getFieldValue("dcmd.enabled") + " "
                        + (arguments == null ? "" : Arrays.toString(arguments.getFieldNames())));
            }
        }
    }
}
