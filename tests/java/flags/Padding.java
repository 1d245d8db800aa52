// A program's own @Contended fields are kept apart only if a flag allows it.
// modes: default
// javac: --add-exports java.base/jdk.internal.vm.annotation=ALL-UNNAMED
// flags: -XX:+RestrictContended
// flags: -XX:-RestrictContended
import java.lang.reflect.Field;
import jdk.internal.vm.annotation.Contended;
import sun.misc.Unsafe;

public class Padding {
    @Contended("reader") long head;
    @Contended("reader") Object first;
    @Contended("writer") long tail;
    @Contended long one, other;
    long plain;

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        for (Field a : Padding.class.getDeclaredFields())
            for (Field b : Padding.class.getDeclaredFields())
                if (Math.abs(unsafe.objectFieldOffset(a) - unsafe.objectFieldOffset(b)) < 128)
                    System.out.println(a.getName() + " is near " + b.getName());
    }
}
