import java.io.IOException;
import java.lang.annotation.*;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;

@Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE, ElementType.METHOD, ElementType.FIELD, ElementType.PARAMETER})
@interface Note { String value(); long size() default 0; ElementType[] kinds() default {}; }

@Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE)
@interface Use { double value(); }

@Note("first") class Noted1 {
    @Note("first field") List<String> field;
    @Note("first method") public Object method(@Note("first parameter") int x) { return null; }
}

@Note(value = "second", size = 1L << 40) class Noted2 {
    @Note(value = "second field", kinds = {ElementType.FIELD, ElementType.TYPE}) List<@Use(2.5) String> field;
    @Note("second method") public @Use(1.5) Object method(@Note(value = "second parameter", size = 7) int x) throws IOException {
        return "another order of constants";
    }
}

class Noted3 {
    List<String> field;
    @Note("third method") public Object method(int x) { return 3.25; }
}

class Thrower1 { static Throwable make() { return new Throwable(); } static int steady() { return 1; } }
class Thrower2 { static int steady() { return 2; }
    static Throwable make() { return new Throwable(); } }
class Thrower3 { static int steady() { return 3; } static Throwable make() { return new Error(); } }

class Box1 { int a = 1, b = 2; int get() { return a; } final int fixed() { return a; } }
class Box2 { int a = 1, b = 2; int get() { return b; } final int fixed() { return b + 1; } }

class Aged1 { static int get() { return 0x1234; } }
class Aged2 { static int get() { try { return 0x1235; } finally { Thread.yield(); } } }

class Layered1 { static String text() { return "plain-a-x"; } }
class Layered2 { static String text() { return "other-a-x"; } }

public class Versions {
    /** An annotation's own toString lists its members in the VM's order of methods. */
    static String text(Note note) {
        return note == null ? "none" : note.value() + " " + note.size() + " " + Arrays.toString(note.kinds());
    }

    static void describe(Method method) {
        System.out.println(text(method.getAnnotation(Note.class)) + ", " + text(method.getParameters()[0].getAnnotation(Note.class))
                + ", " + Arrays.toString(method.getExceptionTypes()));
    }

    static void annotations() throws Exception {
        class Heir extends Noted1 {}
        Method first = Heir.class.getMethod("method", int.class);
        Redefiner.redefine(Noted1.class, 2);
        Method second = Heir.class.getMethod("method", int.class);
        var field = Noted1.class.getDeclaredField("field");
        System.out.println(text(Noted1.class.getAnnotation(Note.class)) + " " + second.getAnnotatedReturnType() + " " + field.getAnnotatedType());
        Redefiner.redefine(Noted1.class, 3);
        System.gc();
        describe(first);
        describe(second);
        describe(Heir.class.getMethod("method", int.class));
        System.out.println(text(Noted1.class.getAnnotation(Note.class)) + " " + text(field.getAnnotation(Note.class)));
    }

    /** The stock JVM may forget the lines of a version that no frame runs. */
    static void traces() throws Exception {
        Redefiner.redefine(Thrower1.class, 2);
        int line = Thrower1.make().getStackTrace()[0].getLineNumber();
        Throwable unread = Thrower1.make();
        for (int i = 0; i < 5; i++) {
            Redefiner.redefine(Thrower1.class, 1 + i % 2 * 2);
            System.gc();
        }
        StackTraceElement top = unread.getStackTrace()[0];
        System.out.println("line " + line + ", " + top.getMethodName() + " " + (top.getLineNumber() == line || top.getLineNumber() < 0)
                + ", now " + Thrower1.steady());
    }

    static int sum(Box1 box) {
        int sum = 0;
        for (int i = 0; i < 5000; i++) sum += box.get() + box.fixed();
        return sum;
    }

    static void getters() throws Exception {
        Box1 box = new Box1();
        System.out.println("getters " + sum(box));
        Redefiner.redefine(Box1.class, 2);
        System.out.println("getters " + sum(box));
    }

    static void oldFormat() throws Exception {
        byte[] old = Redefiner.version("Aged1", 2);
        old[7] = 49;
        Redefiner.inst.redefineClasses(new ClassDefinition(Aged1.class, old));
        byte[] bad = Redefiner.replace(Redefiner.version("Aged1", 1), "\u0011\u0012\u0034\u00ac", "\u0011\u0012\u0034\u00b0");
        bad[7] = 49;
        try {
            Redefiner.inst.redefineClasses(new ClassDefinition(Aged1.class, bad));
        } catch (VerifyError refused) {
            System.out.println("refused, and still " + Aged1.get());
        }
    }

    static ClassFileTransformer replacing(String from, String to) {
        return new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (!"Layered1".equals(name)) return null;
                System.out.println("  sees " + from + ": " + new String(bytes, StandardCharsets.ISO_8859_1).contains(from) + ", " + old);
                return Redefiner.replace(bytes, from, to);
            }
        };
    }

    /** A retransformation starts from the work of the transformers that cannot retransform. */
    static void layers() throws Exception {
        ClassFileTransformer again = replacing("-x", "-y");
        Redefiner.inst.addTransformer(again, true);
        Redefiner.inst.addTransformer(replacing("-a-", "-b-"), false);
        System.out.println(Layered1.text());
        Redefiner.inst.retransformClasses(Layered1.class);
        System.out.println(Layered1.text());
        Redefiner.redefine(Layered1.class, 2);
        System.out.println(Layered1.text());
        if (Runtime.version().feature() == 17) return;  // its stock JVM would go back to the bytes from before the redefinition
        Redefiner.inst.removeTransformer(again);
        Redefiner.inst.retransformClasses(Layered1.class);
        System.out.println(Layered1.text());
    }

    public static void main(String[] args) throws Exception {
        annotations();
        traces();
        getters();
        oldFormat();
        layers();
    }
}
