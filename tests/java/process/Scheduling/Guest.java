import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

public class Guest {
    static Object litter;
    static int processors;
    static String usual;

    /** Its nice value, its policy and its processors. */
    static String scheduling(Path task) throws Exception {
        String stat = Files.readString(task.resolve("stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return fields[16] + " " + fields[38] + " " + Files.readString(task.resolve("status")).split("Cpus_allowed:|Cpus_allowed_list")[1];
    }

    static void before() throws Exception {
        processors = Runtime.getRuntime().availableProcessors();
        usual = scheduling(Path.of("/proc/self"));
    }

    static void after() throws Exception {
        for (int i = 0; i < 100_000; i++) litter = new byte[1000];
        Thread.sleep(50); // outlasts the cached count
        System.out.println("processors kept: " + (Runtime.getRuntime().availableProcessors() == processors));
        Map<String, String> threads = new TreeMap<>();
        try (var tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path task : tasks)
                if (!task.endsWith("" + ProcessHandle.current().pid()))
                    threads.put(Files.readString(task.resolve("comm")).trim(), scheduling(task));
        }
        if (!threads.containsKey("GC Thread#0")) throw new AssertionError(threads);
        threads.values().removeIf(usual::equals);
        System.out.println("threads like the demoted one: " + threads.keySet());
    }
}
