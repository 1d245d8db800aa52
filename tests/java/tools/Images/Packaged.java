import java.nio.file.Files;
import java.nio.file.Path;

/** Prints its vendor, and the libraries that it has mapped from its own lib/server. */
public class Packaged {
    public static void main(String[] args) throws Exception {
        String maps = new String(Files.readAllBytes(Path.of("/proc/self/maps")), "ISO-8859-1");
        System.out.print(System.getProperty("java.vendor"));
        for (String name : new String[] {"libjvm.so", "libkiln-llvm.so"}) {
            if (maps.contains(System.getProperty("java.home").concat("/lib/server/").concat(name))) System.out.append(' ').append(name);
        }
        System.out.println();
    }
}
