// Loggers count frames to find their caller, through lambdas, references, handles, proxies, records and concatenation, cold and hot.
import java.lang.invoke.*;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.function.*;

public class HiddenFrames {
    static class Context extends SecurityManager { Class<?>[] classes() { return getClassContext(); } }
    static final Context CONTEXT = new Context();
    static final Set<String> SEEN = new LinkedHashSet<>();
    static boolean looks;
    static String where() {
        if (!looks) return "";
        StringBuilder s = new StringBuilder();
        for (StackTraceElement e : new Throwable().getStackTrace()) s.append(e.getMethodName()).append(' ');
        s.append("| ").append(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass().getName().replaceAll("\\d", "")).append(" |");
        for (Class<?> c : CONTEXT.classes()) s.append(' ').append(c.getName().replaceAll("(\\$\\d|/0x).*|\\d", ""));
        SEEN.add(s.toString());
        return "";
    }
    static class Noisy {
        public String toString() { return where(); }
        public int hashCode() { return where().length(); }
        public boolean equals(Object o) { return where().isEmpty(); }
    }
    record Holder(Noisy noisy) {}
    static final MethodHandle HANDLE;
    static { try { HANDLE = MethodHandles.lookup().findStatic(HiddenFrames.class, "where", MethodType.methodType(String.class)); } catch (Exception e) { throw new Error(e); } }
    static final Runnable PROXY = (Runnable) Proxy.newProxyInstance(HiddenFrames.class.getClassLoader(), new Class<?>[] {Runnable.class}, (p, m, a) -> where());

    static void all() throws Throwable {
        ((Supplier<String>) () -> where()).get();
        ((Supplier<String>) HiddenFrames::where).get();
        String ignored = (String) HANDLE.invokeExact();
        PROXY.run();
        Holder holder = new Holder(new Noisy());
        ignored = "x" + holder.noisy();
        holder.toString();
        holder.hashCode();
        holder.equals(new Holder(new Noisy()));
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i <= 30_000; i++) { looks = i % 1000 == 0; all(); }
        SEEN.forEach(System.out::println);
    }
}
