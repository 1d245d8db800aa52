// The class that Kiln writes for a proxy has the members and the behaviour of the library's.
// releases: 21 25
// modes: default stressed
// slow: stressed
import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Proxies {
    static class Hidden { }

    interface Every {
        boolean z(boolean z);
        byte b(byte b);
        short s(short s);
        char c(char c);
        float f(float f);
        double mixed(long j, int i, double d, String[][] names, Hidden hidden);
        void rest(int... rest);
        static void ignored() { }
        default String greet(String name) { return "hello " + name; }
    }

    public interface General {
        Object get() throws Exception;
        void run() throws IOException, FileNotFoundException, InterruptedException;
        void anything() throws Throwable;
        boolean equals(Object other);
    }

    public interface Special {
        String get() throws IOException, IllegalStateException;
        void run() throws EOFException, CloneNotSupportedException;
    }

    public interface Numeric { Number get(); }
    public interface Primitive { int get(); }

    static void attempt(String label, Callable<Object> action) {
        try {
            System.out.println(label + " = " + action.call());
        } catch (Throwable e) {
            System.out.println(label + ": " + e + " from " + e.getCause() + " at " + e.getStackTrace()[0]);
        }
    }

    static Object proxy(InvocationHandler handler, Class<?>... interfaces) {
        return Proxy.newProxyInstance(Proxies.class.getClassLoader(), interfaces, handler);
    }

    static void describe(Object proxy) {
        Class<?> type = proxy.getClass();
        TreeSet<String> members = new TreeSet<>();
        for (Member[] group : new Member[][] {type.getDeclaredFields(), type.getDeclaredMethods(), type.getConstructors()})
            for (Member member : group) members.add(member + " " + member.getModifiers());
        System.out.println(type + " " + type.accessFlags() + " " + type.getSuperclass() + List.of(type.getInterfaces()));
        members.forEach(System.out::println);
    }

    public static void main(String[] args) throws Exception {
        Every every = (Every) proxy((self, method, given) -> {
            System.out.println(method + " " + Arrays.deepToString(given));
            return method.isDefault() ? InvocationHandler.invokeDefault(self, method, given) : given == null ? null : given[0];
        }, Every.class);
        describe(every);
        attempt("primitives", () -> List.of(every.z(true), every.b((byte) -1), every.s((short) -2), every.c('c'), every.f(1.5f)));
        attempt("wrong result", () -> every.mixed(1L << 40, 2, 3.5, new String[][] {{"a"}}, null));
        attempt("void", () -> { every.rest(1, 2); return null; });
        attempt("null result", () -> every.hashCode());
        attempt("default", () -> every.greet("you"));
        attempt("lookup", () -> {
            Method lookup = every.getClass().getDeclaredMethod("proxyClassLookup", MethodHandles.Lookup.class);
            lookup.setAccessible(true);
            return lookup.invoke(null, MethodHandles.lookup());
        });

        for (Throwable thrown : List.of(new Throwable(), new Exception(), new IOException(), new EOFException(),
                new InterruptedException(), new IllegalStateException(), new AssertionError())) {
            InvocationHandler handler = (self, method, given) -> {
                System.out.println(method);
                throw thrown;
            };
            for (Object proxy : List.of(proxy(handler, General.class), proxy(handler, Special.class, General.class))) {
                if (thrown.getClass() == Throwable.class) describe(proxy);
                General general = (General) proxy;
                attempt("get", general::get);
                attempt("run", () -> { general.run(); return null; });
                attempt("equals", () -> general.equals(null));
                try {
                    general.anything();
                } catch (Throwable caught) {
                    System.out.println(caught == thrown);
                }
            }
        }
        attempt("no common result", () -> proxy((self, method, given) -> null, General.class, Special.class, Numeric.class));
        attempt("primitive result", () -> proxy((self, method, given) -> null, General.class, Primitive.class));
        describe(proxy((self, method, given) -> null, NavigableMap.class, Cloneable.class));
    }
}
