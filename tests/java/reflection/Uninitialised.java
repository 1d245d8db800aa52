// What can be seen of a class that has been defined, but not initialised.
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.Arrays;
import sun.misc.Unsafe;

public class Uninitialised {
    static class Constants {
        static final int NUMBER = 42;
        static final String TEXT = "text";

        static { System.out.println("initialised"); }

        class Member {}
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        Field number = Constants.class.getDeclaredField("NUMBER"), text = Constants.class.getDeclaredField("TEXT");
        System.out.println(unsafe.getInt(unsafe.staticFieldBase(number), unsafe.staticFieldOffset(number)));
        System.out.println(unsafe.getObject(unsafe.staticFieldBase(text), unsafe.staticFieldOffset(text)) == "text");

        // String is defined before any constant can be stored.
        Field early = String.class.getDeclaredField("serialVersionUID");
        System.out.println(unsafe.getLong(unsafe.staticFieldBase(early), unsafe.staticFieldOffset(early)));

        byte[] bytes = Uninitialised.class.getResourceAsStream("Uninitialised$Constants.class").readAllBytes();
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass();
        System.out.println(Arrays.toString(hidden.getDeclaredClasses()));
    }
}
