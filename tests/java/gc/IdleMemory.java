// A program that has gone idle gives its free regions back to the system, with no collection.
// flags: -Xmn300m -Xmx400m
// stock: no
// modes:
// slow: default
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;

public class IdleMemory {
    static volatile Object sink;

    static long residentMegabytes() throws Exception {
        return Long.parseLong(Files.readAllLines(Path.of("/proc/self/statm")).get(0).split(" ")[1]) / 256;
    }

    public static void main(String[] args) throws Exception {
        for (var witness = new WeakReference<>(new Object()); witness.get() != null;) sink = new byte[100_000];
        long busy = residentMegabytes();
        while (residentMegabytes() > busy - 200) Thread.sleep(200);
    }
}
