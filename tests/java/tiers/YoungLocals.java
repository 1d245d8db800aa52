// An object in a local that is never read again lasts until the stock JVM would have compiled the method, and not for ever.
// stock: no
// modes: default quick
// flags: -XX:+PrintCompilation
// stdout: 1 +YoungLocals::busyLoop @
// stdout: 1 +YoungLocals::fewCalls \(
import java.lang.ref.WeakReference;

public class YoungLocals {
    static WeakReference<Object> watched;
    static int sink;

    static Object watch() {
        Object object = new Object();
        watched = new WeakReference<>(object);
        return object;
    }

    static void expect(boolean isKept, String what) {
        System.gc();
        if ((watched.get() != null) != isKept) throw new AssertionError(what + (isKept ? " was lost" : " was kept"));
    }

    /** Lets the compiler catch up. */
    static void rest() throws InterruptedException { Thread.sleep(2); }

    /** Its trips are long enough to earn every tier, if heat alone decided. */
    static void busyLoop() throws InterruptedException {
        Object guard = watch();
        for (int i = 0, x = 1; i < 64_000; i++) {
            x = mix(mix(mix(mix(mix(mix(mix(mix(mix(mix(mix(mix(x + i))))))))))));
            sink = mix(mix(mix(mix(mix(mix(mix(mix(mix(mix(mix(mix(x))))))))))));
            if (i % 1000 == 0) rest();
            if (i % 3500 == 1) expect(true, "a guard after " + i + " trips");
        }
    }

    static int mix(int x) { return (x ^ x >>> 7) * 31 + (x << 3); }

    static void fewCalls() {
        Object guard = watch();
        for (int i = 0; i < 1000; i++) sink += i;
        expect(true, "a guard in a method that has had few calls");
        guard = null;
        expect(false, "an overwritten local");
        {
            int first = 0;
            Object second = watch();
        }
        long both = 0;
        expect(false, "a local under a long");
    }

    static void endlessLoop() {
        Object garbage = watch();
        for (int i = 0; !watched.refersTo(null); i++)
            if (i % 200_000 == 0) System.gc();
    }

    public static void main(String[] args) throws InterruptedException {
        busyLoop();
        for (int i = 0; i < 20; i++) {
            fewCalls();
            rest();
        }
        endlessLoop();
    }
}
