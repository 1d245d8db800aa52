import static org.objectweb.asm.Opcodes.*;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** A loader of classes that no compiler would produce. It defines its own on demand, ahead of its parent's. */
public class Forge extends ClassLoader {
    public static final String OBJECT = "java/lang/Object";
    public static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    private final Map<String, ClassWriter> own = new HashMap<>();
    /** Names that it takes from another loader, which need not be its parent. */
    public final Map<String, ClassLoader> borrowed = new HashMap<>();

    public Forge(String name, ClassLoader parent) { super(name, parent); }

    /** A class gets a public constructor. */
    public ClassWriter add(int access, String name, String parent, String... interfaces) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.visit(V17, access, name, null, parent, interfaces);
        own.put(name.replace('/', '.'), type);
        if ((access & ACC_INTERFACE) == 0) {
            method(type, ACC_PUBLIC, "<init>", "()V", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            });
        }
        return type;
    }

    /** The method returns a reference or nothing. */
    public static ClassWriter method(ClassWriter type, int access, String name, String descriptor,
            Consumer<MethodVisitor> body) {
        MethodVisitor code = type.visitMethod(access, name, descriptor, null, null);
        if ((access & ACC_ABSTRACT) == 0) {
            body.accept(code);
            code.visitInsn(descriptor.endsWith("V") ? RETURN : ARETURN);
            code.visitMaxs(0, 0);
        }
        return type;
    }

    public static void create(MethodVisitor code, String type) {
        code.visitTypeInsn(NEW, type);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, type, "<init>", "()V", false);
    }

    /** Adds a Runnable with that code, and makes one. */
    public Runnable runnable(String name, Consumer<MethodVisitor> body) throws ReflectiveOperationException {
        method(add(ACC_PUBLIC, name, OBJECT, "java/lang/Runnable"), ACC_PUBLIC, "run", "()V", body);
        return (Runnable) loadClass(name.replace('/', '.')).getConstructor().newInstance();
    }

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (borrowed.containsKey(name)) return borrowed.get(name).loadClass(name);
        if (findLoadedClass(name) != null || !own.containsKey(name)) return super.loadClass(name, resolve);
        byte[] bytes = own.get(name).toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** The exception with its causes, less the hashes and addresses that differ from run to run. */
    public static String describe(Throwable error) {
        String text = error.toString().replaceAll("@(0x)?[0-9a-f]+|/0x[0-9a-f]+", "@");
        return error.getCause() == null ? text : text + " <- " + describe(error.getCause());
    }
}
