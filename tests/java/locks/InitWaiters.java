// modes: default
import java.io.File;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.ObjectName;

/** A thread that waits for one class's initialiser sleeps through the initialisation of other classes. */
public class InitWaiters {
    static volatile Path waiterStatus;

    static class Other {}

    static class Awaited {
        static {
            try {
                new Thread(InitWaiters::await).start();
                while (waiterStatus == null) {
                    Thread.sleep(1);
                }
                System.out.println("left asleep " + (wakingsDuringOtherClasses() < 20));
                System.out.println(describeWaiter());
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }

        static void use() {}
    }

    static void await() {
        try {
            waiterStatus = new File("/proc/thread-self/status").getCanonicalFile().toPath();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        Awaited.use();
    }

    static long sleeps() throws Exception {
        return Long.parseLong(Files.readString(waiterStatus).replaceAll("(?s).*\nvoluntary_ctxt_switches:\\s*(\\d+).*", "$1"));
    }

    static long wakingsDuringOtherClasses() throws Exception {
        byte[] bytes = InitWaiters.class.getResourceAsStream("InitWaiters$Other.class").readAllBytes();
        long before = sleeps();
        for (int i = 0; i < 200; i++) {
            MethodHandles.lookup().defineHiddenClass(bytes, true);
            Thread.sleep(1);
        }
        return sleeps() - before;
    }

    /** Its state is RUNNABLE, so this line of a thread dump is the only sign of a deadlock between initialisers. */
    static String describeWaiter() throws Exception {
        String dump = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
                        new Object[] {new String[0]}, new String[] {String[].class.getName()});
        return dump.lines().filter(line -> line.contains("initialization")).toList().toString();
    }

    public static void main(String[] args) {
        Awaited.use();
    }
}
