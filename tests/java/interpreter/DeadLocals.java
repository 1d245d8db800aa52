// Code that runs once may keep an object in a local that it never reads again.
// modes: default interpreted stressed
// stress: 200
import java.lang.ref.WeakReference;
import java.util.logging.Level;
import java.util.logging.Logger;

public class DeadLocals {
    static WeakReference<Object> watched;

    static Object watch() {
        Object object = new Object();
        watched = new WeakReference<>(object);
        return object;
    }

    static long report(String label) {
        System.gc();
        System.out.println(label + (watched.get() == null ? " was collected" : " was kept"));
        return 0x1234_5678_9abcL;
    }

    static void ignore(Object argument) { report("an argument"); }

    public static void main(String[] args) {
        Logger logger = Logger.getLogger("app");
        logger.setLevel(Level.FINE);
        System.gc();
        System.out.println(Logger.getLogger("app").getLevel());

        ignore(watch());
        {
            Object held = watch();
            try {
                throw new IllegalStateException();
            } catch (IllegalStateException expected) {
                report("a local in a handler");
            }
        }
        long sameSlot = report("a local about to be overwritten");
        report("an overwritten local");
    }
}
