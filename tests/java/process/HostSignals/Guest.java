import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
        // A thread names itself, so one that has been started but has not run yet is missed.
        List<Long> masks;
        while ((masks = masksOfOwnThreads()).size() < 3) Thread.sleep(10);
        System.out.println("the VM's threads that would take SIGUSR1: " + masks.stream().filter(mask -> (mask >> 9 & 1) == 0).count());
    }

    static List<Long> masksOfOwnThreads() throws Exception {
        List<Long> masks = new ArrayList<>();
        try (var tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path task : tasks) {
                List<String> status = Files.readAllLines(task.resolve("status"));
                if (!status.get(0).matches(".*(Compiler|GC |Counter|Starter).*")) continue;
                for (String line : status)
                    if (line.startsWith("SigBlk:")) masks.add(Long.parseUnsignedLong(line.substring(8), 16));
            }
        }
        return masks;
    }
}
