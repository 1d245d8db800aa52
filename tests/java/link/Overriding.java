// In random hierarchies across packages, every call selects the method that the stock JVM selects.
// jars: asm
// needs: libasm-java
// slow: stressed
import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassWriter;

public class Overriding {
    static final String GIVES_NAME = "()Ljava/lang/String;";
    static final int DEPTH = 5;

    static void declare(ClassWriter type, String name, int access) {
        Forge.method(type, access, "m", GIVES_NAME, code -> code.visitLdcInsn(name));
    }

    /** Each type calls `m` through itself, so that access never stands in the way. */
    static void addCaller(ClassWriter type, String name, int opcode) {
        Forge.method(type, ACC_PUBLIC | ACC_STATIC, "call", "(L" + name + ";)Ljava/lang/String;", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(opcode, name, "m", GIVES_NAME, opcode == INVOKEINTERFACE);
        });
    }

    static String[] some(Random random, List<String> names) {
        return names.stream().filter(name -> random.nextInt(3) == 0).toArray(String[]::new);
    }

    static List<String> addClasses(Forge forge, Random random, List<String> interfaces, int[] accesses) {
        List<String> classes = new ArrayList<>();
        for (int i = 0; i < DEPTH; i++) {
            String name = "pqr".charAt(random.nextInt(3)) + "/C" + i;
            ClassWriter type = forge.add(ACC_PUBLIC, name, i == 0 ? Forge.OBJECT : classes.get(i - 1),
                    some(random, interfaces));
            if (random.nextInt(interfaces.isEmpty() ? 1 : 6) == 0)
                declare(type, name, accesses[random.nextInt(accesses.length)]);
            addCaller(type, name, INVOKEVIRTUAL);
            classes.add(name);
        }
        return classes;
    }

    static List<String> addInterfaces(Forge forge, Random random) {
        List<String> interfaces = new ArrayList<>();
        for (int i = 0; i < DEPTH; i++) {
            String name = "p/I" + i;
            ClassWriter type = forge.add(Forge.INTERFACE, name, Forge.OBJECT, some(random, interfaces));
            if (random.nextInt(3) != 0) declare(type, name, ACC_PUBLIC | (random.nextBoolean() ? ACC_ABSTRACT : 0));
            addCaller(type, name, INVOKEINTERFACE);
            interfaces.add(name);
        }
        return interfaces;
    }

    static String call(Class<?> named, Object receiver) throws Exception {
        try {
            return (String) named.getMethod("call", named).invoke(null, receiver);
        } catch (java.lang.reflect.InvocationTargetException failure) {
            // Between conflicting defaults the stock JVM picks either this or its subclass AbstractMethodError.
            return failure.getCause() instanceof IncompatibleClassChangeError ? "-" : failure.getCause().toString();
        }
    }

    static void show(int seed, boolean withInterfaces) throws Exception {
        Random random = new Random(seed);
        Forge forge = new Forge("hierarchy", null);
        List<String> types = withInterfaces ? addInterfaces(forge, random) : new ArrayList<>();
        List<String> classes = addClasses(forge, random, types, withInterfaces
                ? new int[] {ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT}
                : new int[] {0, 0, 0, ACC_PUBLIC, ACC_PROTECTED, ACC_PRIVATE});
        types.addAll(classes);
        StringBuilder line = new StringBuilder().append(seed).append(':');
        for (String name : classes) {
            Object receiver = forge.loadClass(name.replace('/', '.')).getConstructor().newInstance();
            for (String type : types) {
                Class<?> named = forge.loadClass(type.replace('/', '.'));
                if (named.isInstance(receiver)) line.append(' ').append(call(named, receiver));
            }
            line.append(';');
        }
        System.out.println(line);
    }

    public static void main(String[] args) throws Exception {
        for (int seed = 0; seed < 150; seed++) {
            show(seed, false);
            show(seed, true);
        }
    }
}
