// Catches a kind of frame in which running out of stack is fatal, leaves a lock held, skips a finally block,
// or works only once because the guard is not armed again.
// flags: -Xss512k
// timeout: 300
// modes: default interpreted
// slow: compiled
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;

public class StackOverflows {
    interface Recursion {
        int run(int levels) throws Throwable;
    }

    static class Doomed {
        static int value = plain(-1);
    }

    static final Object LOCK = new Object();
    static MethodHandle handle;
    static Method method;
    static IntUnaryOperator proxy;
    static int open;

    static int plain(int n) { return n == 0 ? 1 : plain(n - 1) * 3 + n; }

    static int viaHandle(int n) throws Throwable { return n == 0 ? 2 : (int) handle.invokeExact(n - 1) + n; }

    static int viaReflection(int n) throws Throwable {
        try {
            return n == 0 ? 3 : (int) method.invoke(null, n - 1) + n;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static synchronized int locked(int n) {
        synchronized (LOCK) { return n == 0 ? 4 : locked(n - 1) + n; }
    }

    static int withFinally(int n) {
        open++;
        try {
            return n == 0 ? 5 : withFinally(n - 1) + n;
        } finally {
            open--;
        }
    }

    static int withNatives(int n) {
        int[] copy = new int[] {n}.clone();
        return n == 0 ? 6 : (int) StrictMath.log(copy[0] & 0xff | 1) + withNatives(n - 1);
    }

    static void overflow(String name, Recursion recursion) throws Throwable {
        int caught = 0, checksum = 0;
        for (int round = 0; round < 20; round++) {
            try {
                recursion.run(-1);
            } catch (StackOverflowError e) {
                caught++;
            }
            for (int i = 0; i < 100; i++) checksum = checksum * 31 + recursion.run(i % 40); // heats it, too
        }
        System.out.println(name + ": caught " + caught + " checksum " + checksum);
    }

    public static void main(String[] args) throws Throwable {
        method = StackOverflows.class.getDeclaredMethod("viaReflection", int.class);
        handle = MethodHandles.lookup()
                .findStatic(StackOverflows.class, "viaHandle", MethodType.methodType(int.class, int.class));
        proxy = (IntUnaryOperator) Proxy.newProxyInstance(null, new Class<?>[] {IntUnaryOperator.class},
                (self, m, a) -> (int) a[0] == 0 ? 7 : proxy.applyAsInt((int) a[0] - 1) + 1);
        new InvocationTargetException(null).getCause(); // initialized while there is still stack to do it on
        overflow("plain", StackOverflows::plain);
        overflow("method handle", StackOverflows::viaHandle);
        overflow("reflection", StackOverflows::viaReflection);
        overflow("proxy", proxy::applyAsInt);
        overflow("natives", StackOverflows::withNatives);
        overflow("finally", StackOverflows::withFinally);
        overflow("synchronized", StackOverflows::locked);
        System.out.println("blocks left open " + open + ", locks held " + Thread.holdsLock(LOCK) + " "
                + Thread.holdsLock(StackOverflows.class));
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(Doomed.value);
            } catch (StackOverflowError | NoClassDefFoundError e) {
                System.out.println("initializer: " + e.getClass().getName());
            }
        }
    }
}
