// Reflection, and what is built on it, starts neither java.lang.invoke nor a bytecode library.
// releases: 21 25
// stock: no
// flags: -Xlog:class+load
// stdout: result 7 8 \[RED, GREEN\] marked 9 true
// stdout: MethodAccessor\$\$Call(.|\n)*FieldAccessor\$\$Access
// never: LambdaForm|invoke\.MethodType|objectweb|lang\.classfile\.ClassFile source
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Field;
import java.nio.file.spi.FileSystemProvider;
import java.util.EnumSet;
import java.util.ServiceLoader;

@CheapReflection.Mark("marked")
public class CheapReflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark { String value(); }

    enum Colour { RED, GREEN }

    int count;

    CheapReflection(int count) { this.count = count; }

    int next() { return ++count; }

    public static void main(String[] args) throws Exception {
        CheapReflection made = CheapReflection.class.getDeclaredConstructor(int.class).newInstance(6);
        Object next = CheapReflection.class.getDeclaredMethod("next").invoke(made);
        Field count = CheapReflection.class.getDeclaredField("count");
        count.set(made, 8);
        System.out.println("result " + next + " " + count.get(made) + " " + EnumSet.allOf(Colour.class) + " "
                + CheapReflection.class.getAnnotation(Mark.class).value() + " " + made.next() + " "
                + (ServiceLoader.load(FileSystemProvider.class).iterator().next() != null));
    }
}
