import java.security.AccessController;

public class ManyLocals {
    /** Calls `above` while it holds `count` arrays of lengths 0, 1, 2, 0 ..., and then adds their lengths. */
    static native int hold(int count);

    @SuppressWarnings("removal")
    static void above() {
        if (!Thread.getAllStackTraces().containsKey(Thread.currentThread())) throw new AssertionError();
        AccessController.getContext();
        System.gc();
    }

    public static void main(String[] args) {
        System.loadLibrary("locals");
        for (int count = 2030; count < 2052; count++) System.out.println(hold(count));
        System.out.println(hold(60_000));
    }
}
