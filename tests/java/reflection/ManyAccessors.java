// Accessors made by several threads at once, and from compiled code, work, and are unloaded when out of use.
// releases: 25
// stock: no
// modes: quick compiled
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.util.stream.IntStream;
import sun.reflect.ReflectionFactory;

public class ManyAccessors {
    static class Parent { int constructed = 1; }
    static class Child extends Parent implements java.io.Serializable { int skipped = 1; }

    static int make() {
        try {
            Constructor<?> fresh = ReflectionFactory.getReflectionFactory().newConstructorForSerialization(Child.class);
            Child child = (Child) fresh.newInstance();
            return child.constructed + child.skipped;
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        int count = 3000, total = IntStream.range(0, count).parallel().map(i -> make()).sum();
        System.gc();
        long unloaded = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        if (total != count || unloaded < count - 10) throw new AssertionError(total + " made, " + unloaded + " unloaded");
    }
}
