// Accessors made by several threads at once, and from compiled code, work. Asking again leaves no more classes behind.
// releases: 25
// stock: no
// modes: quick compiled
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;
import sun.reflect.ReflectionFactory;

public class ManyAccessors {
    static class Parent { int constructed = 1; }
    static class Child extends Parent implements java.io.Serializable { int skipped = 1; }

    public static class Copy { }

    static Object make(Class<?> type, Class<?> constructed) {
        try {
            return ReflectionFactory.getReflectionFactory()
                    .newConstructorForSerialization(type, constructed.getDeclaredConstructor()).newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void round(Class<?> unloadable) {
        IntStream.range(0, 1000).parallel().forEach(i -> {
            Child child = (Child) make(Child.class, i % 2 == 0 ? Object.class : Parent.class);
            if (child.constructed != i % 2 || child.skipped != 0 || make(unloadable, Object.class).getClass() != unloadable)
                throw new AssertionError(i);
        });
        System.gc();
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = ManyAccessors.class.getResourceAsStream("ManyAccessors$Copy.class").readAllBytes();
        Class<?> unloadable = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        var classes = ManagementFactory.getClassLoadingMXBean();
        round(unloadable);
        long loaded = classes.getLoadedClassCount(), unloaded = classes.getUnloadedClassCount();
        round(unloadable);
        long kept = classes.getLoadedClassCount() - loaded, freed = classes.getUnloadedClassCount() - unloaded;
        if (kept > 20 || freed < 980 || freed > 1020) throw new AssertionError(kept + " kept, " + freed + " unloaded");
    }
}
