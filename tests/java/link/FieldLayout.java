// Fields of random classes are aligned, never overlap, waste little, and keep their references through a collection.
// jars: asm
// needs: libasm-java
// stock: no
// slow: stressed
import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.Random;
import org.objectweb.asm.ClassWriter;
import sun.misc.Unsafe;

public class FieldLayout {
    static final String[] TYPES = {"B", "Z", "S", "C", "I", "F", "J", "D", "Ljava/lang/Object;"};
    static final int HEADER = 8, DEPTH = 4;
    static Unsafe unsafe;

    static int sizeOf(Field field) {
        return unsafe.arrayIndexScale(field.getType().arrayType());
    }

    static void claim(BitSet bytes, Field field, long offset) {
        int start = (int) offset, size = sizeOf(field);
        if (start < HEADER || start % size != 0 || !bytes.get(start, start + size).isEmpty())
            throw new AssertionError(field + " at " + start);
        bytes.set(start, start + size);
    }

    static Object randomInstance(Random random) throws Exception {
        Forge forge = new Forge("layout", null);
        for (int depth = 0; depth < DEPTH; depth++) {
            ClassWriter type = forge.add(ACC_PUBLIC, "C" + depth, depth == 0 ? Forge.OBJECT : "C" + (depth - 1));
            for (int i = random.nextInt(8); i > 0; i--)
                type.visitField(ACC_PUBLIC | (random.nextInt(3) == 0 ? ACC_STATIC : 0), "f" + depth + i,
                        TYPES[random.nextInt(TYPES.length)], null, null);
        }
        return forge.loadClass("C" + (DEPTH - 1)).getConstructor().newInstance();
    }

    static void checkAndFill(Object instance) throws Exception {
        BitSet used = new BitSet();
        for (Class<?> type = instance.getClass(); type != null; type = type.getSuperclass()) {
            BitSet statics = new BitSet();
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers())) claim(statics, field, unsafe.staticFieldOffset(field));
                else claim(used, field, unsafe.objectFieldOffset(field));
                if (field.getType() == Object.class) field.set(instance, new StringBuilder(field.getName()));
            }
        }
        if (used.length() - HEADER - used.cardinality() >= 8 * DEPTH / 2) throw new AssertionError("loose: " + used);
    }

    public static void main(String[] args) throws Exception {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        unsafe = (Unsafe) theUnsafe.get(null);
        Random random = new Random(2);
        Object[] instances = new Object[100];
        for (int i = 0; i < instances.length; i++) checkAndFill(instances[i] = randomInstance(random));
        System.gc();
        for (Object instance : instances)
            for (Field field : instance.getClass().getFields())
                if (field.getType() == Object.class && !field.get(instance).toString().equals(field.getName()))
                    throw new AssertionError(field);
    }
}
