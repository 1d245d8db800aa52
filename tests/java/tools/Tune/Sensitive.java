import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Needs much memory unless its last -Xmn is 16m, and fails under the parallel collector. Nothing here is timed. */
public class Sensitive {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        List<String> options = List.of(Files.readString(Path.of("/proc/self/cmdline")).split("\0"));
        if (options.contains("-XX:+UseParallelGC")) throw new IllegalStateException("planted");
        if (options.stream().filter(option -> option.startsWith("-Xmn")).reduce("", (a, b) -> b).equals("-Xmn16m")) return;
        byte[] ballast = new byte[40 << 20];
        for (int i = 0; i < ballast.length; i += 4096) ballast[i] = 1;
        sink = ballast;
    }
}
