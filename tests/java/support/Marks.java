import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Reads the lock state out of an object's header on Kiln. */
public final class Marks {
    private static final Unsafe UNSAFE;

    static {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            UNSAFE = (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static String state(Object object) {
        int mark = UNSAFE.getIntVolatile(object, 0L);
        return switch (mark & 3) {
            case 0 -> mark >>> 7 == 0 ? "fresh" : "biased";
            case 1 -> "unlocked";
            case 2 -> "lightweight";
            default -> "inflated";
        };
    }
}
