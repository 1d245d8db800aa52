import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.util.concurrent.locks.LockSupport;

/** Shows the effect of an option that came after 17. Its argument says which. */
public class Subject implements Cloneable {
    static volatile boolean isFinalized;

    @Override
    @SuppressWarnings("removal")
    protected void finalize() {
        isFinalized = true;
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "finalize" -> {
                // A phantom reference is cleared only once any finalizer has run.
                var queue = new ReferenceQueue<Object>();
                var gone = new PhantomReference<>(new Subject().clone(), queue);
                do System.gc();
                while (queue.remove(10) != gone);
                boolean hasThread = Thread.getAllStackTraces().keySet().stream().anyMatch(t -> t.getName().equals("Finalizer"));
                System.out.println("finalized " + isFinalized + ", by a thread " + hasThread + ", pending "
                        + (hasThread || ManagementFactory.getMemoryMXBean().getObjectPendingFinalizationCount() > 0));
            }
            case "unsafe" -> {
                var field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
                field.setAccessible(true);
                try {
                    System.out.println(field.getType().getMethod("arrayIndexScale", Class.class).invoke(field.get(null), int[].class));
                } catch (java.lang.reflect.InvocationTargetException refusal) {
                    System.out.println(refusal.getCause());
                }
            }
            case "library" -> {
                try {
                    System.loadLibrary("absent");
                } catch (IllegalCallerException | UnsatisfiedLinkError refusal) {
                    System.out.println(refusal.getClass());
                }
            }
            case "preview" -> System.out.println(Class.forName("jdk.internal.misc.PreviewFeatures").getMethod("isEnabled").invoke(null));
            case "container" -> System.out.println(Class.forName("jdk.internal.platform.Container").getMethod("metrics").invoke(null) != null);
            case "virtual" -> Thread.startVirtualThread(() -> {
                LockSupport.parkNanos(1_000_000);
                System.out.println(Thread.currentThread().getClass());
            }).join();
            case "collect" -> {
                for (int i = 0; i < 3; i++) System.gc();
            }
            default -> System.out.println(System.getProperty(args[0]));
        }
    }
}
