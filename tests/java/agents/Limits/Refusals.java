import java.lang.instrument.ClassDefinition;
import java.util.Arrays;

class Shape1 { int a; int get() { return 0x1234; } }
class Shape2 { int a, b; int get() { return 2; } }
class Shape3 { long a; int get() { return 3; } }
class Shape4 { int a; int get() { return 4; } public void more() {} }
class Shape5 { int a; }
class Shape6 { int a; synchronized int get() { return 6; } }
class Shape7 extends Exception { int a; int get() { return 7; } }
class Shape8 implements Cloneable { int a; int get() { return 8; } }
final class Shape9 { int a; int get() { return 9; } }
class Other1 { static int get() { return 1; } }
class Other2 { static int get() { return 2; } }

public class Refusals {
    static void attempt(String what, ClassDefinition... definitions) {
        String outcome = "accepted";
        try {
            Redefiner.inst.redefineClasses(definitions);
        } catch (Throwable e) {
            outcome = e instanceof UnsupportedOperationException ? e.toString() : e.getClass().getName();
        }
        System.out.println(what + ": " + outcome + "; now " + new Shape1().get() + " " + Other1.get());
    }

    public static void main(String[] args) throws Exception {
        String[] changes = {"a new field", "a field's type", "a new method", "a method gone", "a method's modifiers", "a superclass", "an interface", "the class's modifiers"};
        for (int i = 0; i < changes.length; i++) attempt(changes[i], Redefiner.definition(Shape1.class, i + 2));
        byte[] good = Redefiner.version("Shape1", 1), future = good.clone();
        future[7] = 99;
        attempt("cut short", new ClassDefinition(Shape1.class, Arrays.copyOf(good, good.length / 2)));
        attempt("a future version", new ClassDefinition(Shape1.class, future));
        attempt("another name", new ClassDefinition(Shape1.class, Redefiner.version("Other1", 1)));
        attempt("an int returned as a reference", new ClassDefinition(Shape1.class, Redefiner.replace(good, "\u0011\u0012\u0034\u00ac", "\u0011\u0012\u0034\u00b0")));
        attempt("an array class", new ClassDefinition(Shape1[].class, good));
        attempt("one good and one bad", Redefiner.definition(Other1.class, 2), Redefiner.definition(Shape1.class, 2));
        attempt("the good one alone", Redefiner.definition(Other1.class, 2));
    }
}
