// modes: default
import java.io.File;
import java.io.FileInputStream;

/** A script that has seen a program start can find it with jps at once. */
public class CountersBeforeMain {
    public static void main(String[] args) throws Exception {
        String process = new File("/proc/self").getCanonicalFile().getName();
        File folder = new File("/tmp/hsperfdata_".concat(System.getProperty("user.name")));
        try (var in = new FileInputStream(new File(folder, process))) {
            String counters = new String(in.readAllBytes(), "ISO-8859-1");
            System.out.println("ready to be read " + (counters.charAt(7) == 1));
            System.out.println("names the program " + counters.contains("CountersBeforeMain"));
            System.out.println("shows the heap " + counters.contains("sun.gc.generation.1.space.0.used"));
        }
    }
}
