import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sun.misc.Signal;

public class Guest {
    static Object litter;
    int size = 1;

    static int sizeOf(Guest guest) { return guest.size; }

    /** Compiled code finds the null by a fault. */
    static void meetNull() {
        for (int i = 0; i < 2000; i++) sizeOf(new Guest());
        try {
            sizeOf(null);
        } catch (NullPointerException e) {
            System.out.println("null was caught");
        }
    }

    static void borrowSignal() {
        Signal signal = new Signal("WINCH");
        Signal.handle(signal, Signal.handle(signal, arrived -> {}));
    }

    static void makeGarbage() {
        for (int i = 0; i < 100_000; i++) litter = new byte[1000];
    }

    static void countOpenThreads() throws Exception {
        int own = 0, open = 0;
        try (var tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path task : tasks) {
                List<String> status = Files.readAllLines(task.resolve("status"));
                if (!status.get(0).matches(".*(Compiler|GC |Counter|Starter).*")) continue;
                own++;
                for (String line : status)
                    if (line.startsWith("SigBlk:") && (Long.parseUnsignedLong(line.substring(8), 16) >> 9 & 1) == 0) open++;
            }
        }
        if (own < 3) throw new AssertionError(own);
        System.out.println("the VM's threads that would take SIGUSR1: " + open);
    }
}
