// stress: 200
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import javax.security.auth.Subject;

/** Traces and caller queries see the same frames, interpreted or inlined. */
@SuppressWarnings("removal")
public class Callers {
    static class Traceless extends RuntimeException {
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Context extends SecurityManager {
        String classes() { return Arrays.toString(getClassContext()); }
    }

    static String trace() { return Arrays.toString(new Traceless().getStackTrace()); }

    static String walked() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).walk(frames ->
            frames.map(f -> f.getMethodName() + f.getDescriptor() + f.getLineNumber()).toList()).toString();
    }

    static Class<?> caller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    static long depth(int more) {
        return more == 0 ? StackWalker.getInstance().walk(frames -> frames.count()) : depth(more - 1);
    }

    static int traceLength(int more) {
        return more == 0 ? new Throwable().getStackTrace().length : traceLength(more - 1);
    }

    static String subject(Subject subject) {
        return Subject.doAs(subject, (PrivilegedAction<String>) () -> {
            AccessControlContext context = AccessController.getContext();
            Subject hidden = AccessController.doPrivileged(
                (PrivilegedAction<Subject>) () -> Subject.getSubject(AccessController.getContext()));
            return (Subject.getSubject(context) == subject) + " " + hidden;
        });
    }

    static void steady(Supplier<String> query) {
        String first = null;
        for (int i = 0; i < 300; i++) {
            String answer = query.get();
            if (first == null) first = answer;
            if (!answer.equals(first)) throw new AssertionError(i + ": " + answer + " after " + first);
        }
        System.out.println(first);
    }

    static void otherThread() throws InterruptedException {
        CountDownLatch end = new CountDownLatch(1);
        Thread thread = new Thread() {
            @Override public void run() {
                try { end.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
            }
        };
        thread.start();
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        for (StackTraceElement frame : thread.getStackTrace())
            System.out.println(frame.getClassName() + "." + frame.getMethodName() + ":" + frame.getLineNumber());
        end.countDown();
        thread.join();
        System.out.println(thread.getStackTrace().length);
    }

    public static void main(String[] args) throws Throwable {
        steady(Callers::trace);
        steady(Callers::walked);
        steady(() -> caller().getName());
        steady(() -> MethodHandles.lookup().lookupClass().getName());
        if (Runtime.version().feature() < 24) steady(() -> subject(new Subject()));  // access control is gone since
        System.out.println(Callers.class.getDeclaredMethod("caller").invoke(null));
        System.out.println((String) MethodHandles.lookup()
            .findStatic(Callers.class, "trace", MethodType.methodType(String.class)).invokeExact());
        System.out.println(new Context().classes());
        System.out.println(depth(500) + " " + traceLength(1500));
        otherThread();
    }
}
