import com.sun.tools.attach.VirtualMachine;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import javax.management.ObjectName;
import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.ReservedStackAccess;
import sun.misc.Unsafe;

/** Does what its argument names, and prints what it saw. */
public class Probe {
    long plain;
    @Contended long padded;

    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            System.out.println("loader is locked " + Thread.holdsLock(this));
            return super.loadClass(name, resolve);
        }
    }

    static int middling(int x) { return x * 31 + (x >>> 7) + (x >>> 9) * 5; }

    static int large(int x) { return x * 31 + (x >>> 7) + (x >>> 9) * 5 + (x >>> 11) * 7 + (x >>> 13) * 9 + (x >>> 15) * 11; }

    static int calls(int x) { return middling(x) + large(x); }

    static synchronized int locked(int x) { return x + 1; }

    static int recurse(int depth) { return depth <= 0 ? 0 : recurse(depth - 1) + locked(depth); }

    static int unfinished;

    @ReservedStackAccess static void critical() {
        unfinished++;
        recurse(10);
        unfinished--;
    }

    static void dive() {
        critical();
        dive();
    }

    static Unsafe unsafe() throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        return (Unsafe) instance.get(null);
    }

    static void strings(String argument) throws Exception {
        long value = unsafe().objectFieldOffset(String.class.getDeclaredField("value"));
        for (String text : new String[] {"strings!", argument + "!", new StringBuilder(argument).append('!').toString().intern()}) {
            System.out.println(((byte[]) unsafe().getObject(text, value)).length + " bytes, equal " + text.equals("strings!"));
        }
    }

    /** With more threads than processors, some have to be scheduled before they can stop. */
    static void holdUpSafepoints() {
        for (int i = 0; i < Runtime.getRuntime().availableProcessors() + 2; i++) {
            Thread busy = new Thread(() -> {
                while (true) unfinished++;
            });
            busy.setDaemon(true);
            busy.start();
        }
        for (int i = 0; i < 10; i++) System.gc();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "strings" -> strings(args[0]);
            case "padding" -> System.out.println("at " + unsafe().objectFieldOffset(Probe.class.getDeclaredField("padded")));
            case "loader" -> Class.forName("Probe", false, new Parallel());
            case "collect" -> System.gc();
            case "sleep" -> Thread.sleep(30_000);
            case "safepoints" -> holdUpSafepoints();
            case "recurse" -> {
                for (int i = 0; i < 2000; i++) recurse(20);
            }
            case "calls" -> {
                for (int i = 0; i < 200_000; i++) large(i);
                for (int i = 0; i < 200_000; i++) calls(i);
            }
            case "overflow" -> {
                try {
                    dive();
                } catch (StackOverflowError e) {
                    System.out.println("unfinished " + unfinished);
                }
            }
            case "agent" -> VirtualMachine.attach("" + ProcessHandle.current().pid()).loadAgentLibrary("absent");
            case "threads" -> {
                synchronized (args) {
                    System.out.println(ManagementFactory.getPlatformMBeanServer().invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint", new Object[] {null},
                        new String[] {String[].class.getName()}));
                }
            }
            default -> throw new AssertionError(args[0]);
        }
    }
}
