// What `ulimit -d`, strict overcommit and mlockall charge for is writable memory, touched or not. The VM takes it as it
// needs it: not for the largest heap that it may have, nor for the largest method, and for a thread little more than its stack.
// flags: -Xmx24g -Xms16m -Xss1m -XX:ActiveProcessorCount=2 -Xbatch -XX:+PrintCompilation
// modes: default quick compiled
// stdout: WritableMemory::square
// stock: no
// unsanitized: address
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class WritableMemory {
    static final int THREADS = 300;

    static long writableKilobytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/status")).split("VmData:\\s*")[1].split(" ")[0]);
    }

    static int mappings() throws Exception {
        return Files.readAllLines(Path.of("/proc/self/maps")).size();
    }

    static void atMost(long limit, long value, String what) {
        System.out.println(what + ": " + value);
        if (value > limit) throw new AssertionError(what);
    }

    static int square(int x) { return x * x; }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 10_000; i++) square(i);  // starts a compiler
        long kilobytes = writableKilobytes(), mappings = mappings();
        atMost(80_000, kilobytes, "KB at the start");
        CountDownLatch started = new CountDownLatch(THREADS);
        for (int i = 0; i < THREADS; i++) {
            Thread thread = new Thread(() -> {
                started.countDown();
                for (;;) LockSupport.park();
            });
            thread.setDaemon(true);
            thread.start();
        }
        started.await();
        atMost(1800, (writableKilobytes() - kilobytes) / THREADS, "KB for each thread");
        atMost(4, (mappings() - mappings) / THREADS, "mappings for each thread");
    }
}
