// LLVM gets the system's libraries, although the launchers of conda's JDKs have an RPATH to that distribution's own.
// modes: compiled
// stock: no
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public class SystemLibraries {
    static int square(int x) { return x * x; }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 1000; i++) square(i);
        Path besideJdk = Path.of(System.getenv("STOCK_HOME")).toRealPath().getParent();
        List<String> mappings = Files.readAllLines(Path.of("/proc/self/maps"));
        for (String name : List.of("/libLLVM", "/libstdc++.so", "/libz.so")) {
            String mapping = mappings.stream().filter(line -> line.contains(name)).findFirst().orElseThrow();
            if (Path.of(mapping.substring(mapping.indexOf('/'))).getParent().equals(besideJdk)) throw new AssertionError(mapping);
        }
    }
}
