// Subtype checks follow the JLS's rules in a hierarchy deeper than the display, and with many interfaces.
// jars: asm
// needs: libasm-java
// stock: no
// modes: default quick compiled stressed
// slow: compiled stressed
// flags: -Xbatch
import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;

public class Subtyping {
    static Set<Class<?>> supertypes(Class<?> type, Set<Class<?>> found) {
        if (type == null || !found.add(type) || type.isPrimitive()) return found;
        found.add(Object.class);
        supertypes(type.getSuperclass(), found);
        for (Class<?> face : type.getInterfaces()) supertypes(face, found);
        if (type.isArray())
            for (Class<?> component : supertypes(type.componentType(), new HashSet<>())) found.add(component.arrayType());
        return found;
    }

    static String[] someInterfaces(Random random, int below) {
        return random.ints(below == 0 ? 0 : 3, 0, Math.max(below, 1)).distinct().mapToObj(i -> "I" + i).toArray(String[]::new);
    }

    /** Runs `instanceof` with each interface as a constant, often enough to be compiled. */
    static void checkInstances(Forge forge, List<Class<?>> interfaces, List<Class<?>> classes) throws Exception {
        Forge.method(forge.add(ACC_PUBLIC, "Test", Forge.OBJECT, "java/util/function/BiConsumer"), ACC_PUBLIC, "accept",
                "(Ljava/lang/Object;Ljava/lang/Object;)V", code -> {
                    for (int i = 0; i < interfaces.size(); i++) {
                        code.visitVarInsn(ALOAD, 2);
                        code.visitTypeInsn(CHECKCAST, "[Z");
                        code.visitIntInsn(SIPUSH, i);
                        code.visitVarInsn(ALOAD, 1);
                        code.visitTypeInsn(INSTANCEOF, interfaces.get(i).getName());
                        code.visitInsn(BASTORE);
                    }
                });
        @SuppressWarnings("unchecked")
        var test = (BiConsumer<Object, Object>) forge.loadClass("Test").getConstructor().newInstance();
        boolean[] answers = new boolean[interfaces.size()];
        for (int round = 0; round < 20; round++) {
            for (Class<?> type : classes) {
                test.accept(type.getConstructor().newInstance(), answers);
                for (int i = 0; i < answers.length; i++)
                    if (answers[i] != interfaces.get(i).isAssignableFrom(type)) throw new AssertionError(type + " as I" + i);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        Forge forge = new Forge("hierarchy", null);
        List<Class<?>> types = new ArrayList<>(List.of(Object.class, Cloneable.class, java.io.Serializable.class, int.class, long.class));
        for (int i = 0; i < 90; i++) {
            forge.add(Forge.INTERFACE, "I" + i, Forge.OBJECT, someInterfaces(random, i));
            types.add(forge.loadClass("I" + i));
        }
        for (int i = 0; i < 20; i++) {
            forge.add(ACC_PUBLIC, "C" + i, i < 2 ? Forge.OBJECT : "C" + (i - 1 - random.nextInt(2)), someInterfaces(random, 90));
            types.add(forge.loadClass("C" + i));
        }
        checkInstances(forge, types.subList(5, 95), types.subList(95, 115));
        for (int i = 0, count = 2 * types.size(); i < count; i++) types.add(types.get(i).arrayType());
        for (Class<?> deep = Object.class; deep.getName().length() < 32; deep = deep.arrayType()) types.add(deep);

        for (Class<?> type : types) {
            Set<Class<?>> expected = supertypes(type, new HashSet<>());
            for (Class<?> other : types)
                if (other.isAssignableFrom(type) != expected.contains(other)) throw new AssertionError(type + " as " + other);
        }
    }
}
