import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

/** The programs of Profiles.sh. Their results go to the standard error. */
public class Work {
    interface Shape { int area(int x); }
    static class Square implements Shape { public int area(int x) { return x * x; } }
    static class Line implements Shape { public int area(int x) { return x + 1; } }
    static class Cube implements Shape { public int area(int x) { return x * x * x; } }

    static int late;

    static int hot(Shape shape, int x, int divisor) {
        if (x < 0) return "late".length() + late++ + Integer.signum(x);
        try {
            return shape.area(x) / divisor;
        } catch (ArithmeticException e) {
            return 7;
        }
    }

    static int calls(int count, Shape shape, int sign, int divisor) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += hot(shape, sign * i, divisor);
        return sum;
    }

    static int surprises(String input) {
        Shape square = new Square(), line = new Line(), cube = new Cube();
        int sum = new ArithmeticException().getMessage() == null ? 0 : 1;
        if (input.equals("short")) return calls(100, square, 1, 3);
        sum += calls(20_000, square, 1, 3) + calls(20, square, -1, 3) + calls(1000, line, 1, 3) + calls(20, line, 1, 0);
        for (int i = 0; i < 2000; i++) sum += calls(20, input.equals("other") ? cube : i % 2 == 0 ? square : line, 1, 3);
        return sum;
    }

    /** Defines the classes whose names start with its prefix, and reports every request. */
    static class Nosy extends ClassLoader {
        final String prefix;

        Nosy(String prefix) { this.prefix = prefix; }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            System.err.println("asked for " + name);
            if (!name.startsWith(prefix)) return super.loadClass(name, resolve);
            try (InputStream in = Work.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        IntUnaryOperator make() throws ReflectiveOperationException {
            var constructor = loadClass(prefix).getDeclaredConstructor();
            constructor.setAccessible(true);
            return (IntUnaryOperator) constructor.newInstance();
        }
    }

    static WeakReference<Object> runPlugin() throws ReflectiveOperationException {
        Nosy loader = new Nosy("WorkPlugin");
        System.err.println(loader.make().applyAsInt(20_000));
        return new WeakReference<>(loader);
    }

    static int loaders(int count) throws ReflectiveOperationException {
        int alive = 0;
        for (int i = 0; i < count; i++) {
            WeakReference<Object> loader = runPlugin();
            System.gc();
            alive += loader.refersTo(null) ? 0 : 1;
        }
        return alive;
    }

    static WeakReference<Object> watched;

    static Object watch() {
        Object object = new Object();
        watched = new WeakReference<>(object);
        return object;
    }

    static boolean guarded(boolean collects) {
        Object guard = watch();
        if (collects) System.gc();
        return !collects || !watched.refersTo(null);
    }

    static int locals(int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) kept += guarded(i < 250 && i % 40 == 39) ? 1 : 0;
        return kept;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        System.err.println(switch (args[0]) {
            case "surprises" -> surprises(args[1]);
            case "paths" -> new Nosy("WorkPaths").make().applyAsInt(args[1].equals("all") ? 7 : 1);
            case "loaders" -> loaders(Integer.parseInt(args[1]));
            default -> locals(args[1].equals("long") ? 50_000 : 250);
        });
    }
}

class WorkPaths implements IntUnaryOperator {
    static class Eager {
        static int value = 3;

        static { System.err.println("initialised"); }
    }

    static class Late { int value = 5; }

    static Class<?> loaded = Eager.class;

    static int hot(int path, int x) {
        return switch (path) {
            case 1 -> x + Eager.value;
            case 2 -> x + new Late().value;
            case 3 -> x + Integer.bitCount(x);
            case 4 -> x + java.util.BitSet.class.getModifiers();
            default -> x;
        };
    }

    public int applyAsInt(int paths) {
        int sum = 0;
        for (int i = 0; i < 20_000; i++) sum += hot(i % paths, i);
        return sum;
    }
}

class WorkPlugin implements IntUnaryOperator {
    static class Step implements IntUnaryOperator { public int applyAsInt(int x) { return x * 31; } }

    static int hot(IntUnaryOperator step, int x) { return step.applyAsInt(x) ^ x >> 3; }

    public int applyAsInt(int count) {
        IntUnaryOperator step = new Step();
        int sum = 0;
        for (int i = 0; i < count; i++) sum += hot(step, i);
        return sum;
    }
}
