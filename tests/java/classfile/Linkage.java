// Catches missing checks when classes that disagree are loaded and linked together, errors raised before the
// offending instruction runs, and call sites that stop failing once they are hot.
// jars: asm
// needs: libasm-java
// timeout: 200
// modes: default
// slow: interpreted compiled stressed
import static org.objectweb.asm.Opcodes.*;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

public class Linkage {
    static final String OBJECT = "java/lang/Object";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    /** Defines its own classes on demand, and leaves the rest to its parent. */
    static final class World extends ClassLoader {
        final Map<String, ClassWriter> own = new HashMap<>();

        World(ClassLoader parent) { super(parent); }

        ClassWriter add(int access, String name, String parent, String... interfaces) {
            ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
            type.visit(V17, access, name, null, parent, interfaces);
            own.put(name.replace('/', '.'), type);
            if (access == INTERFACE) return type;
            return method(type, ACC_PUBLIC, "<init>", "()V", m -> {
                m.visitVarInsn(ALOAD, 0);
                m.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            });
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (findLoadedClass(name) != null || !own.containsKey(name)) return super.loadClass(name, resolve);
            byte[] bytes = own.get(name).toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static ClassWriter method(ClassWriter type, int access, String name, String descriptor,
            Consumer<MethodVisitor> body) {
        MethodVisitor m = type.visitMethod(access, name, descriptor, null, null);
        if ((access & (ACC_ABSTRACT | ACC_NATIVE)) == 0) {
            body.accept(m);
            m.visitInsn(RETURN);
            m.visitMaxs(0, 0);
        }
        return type;
    }

    static ClassWriter method(ClassWriter type, int access, String name) {
        return method(type, access, name, "()V", m -> {});
    }

    static World library() {
        World w = new World(null);
        ClassWriter lib = w.add(ACC_PUBLIC, "p/Lib", OBJECT);
        lib.visitField(ACC_PUBLIC, "instance", "I", null, null);
        lib.visitField(ACC_PUBLIC | ACC_STATIC, "shared", "I", null, null);
        lib.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "constant", "I", null, null);
        lib.visitField(ACC_PRIVATE | ACC_STATIC, "secret", "I", null, null);
        Map.of("virtual", ACC_PUBLIC, "static", ACC_PUBLIC | ACC_STATIC, "final", ACC_PUBLIC | ACC_FINAL,
                "private", ACC_PRIVATE, "package", 0, "protected", ACC_PROTECTED, "native", ACC_PUBLIC | ACC_NATIVE)
                .forEach((name, access) -> method(lib, access, name));
        method(w.add(INTERFACE, "p/Face", OBJECT), ACC_PUBLIC | ACC_ABSTRACT, "virtual");
        w.add(ACC_PUBLIC | ACC_ABSTRACT, "p/Abstract", OBJECT, "p/Face");
        w.add(ACC_PUBLIC, "p/Unfinished", "p/Abstract");
        method(w.add(ACC_PUBLIC, "p/Shy", OBJECT, "p/Face"), 0, "virtual");
        w.add(0, "p/Internal", OBJECT);
        w.add(ACC_PUBLIC, "p/Sealed", OBJECT).visitPermittedSubclass("p/Permitted");
        w.add(ACC_PUBLIC, "p/Permitted", "p/Sealed");
        w.add(ACC_PUBLIC, "p/Intruder", "p/Sealed");
        w.add(ACC_PUBLIC, "Chicken", "Egg");
        w.add(ACC_PUBLIC, "Egg", "Chicken");
        w.add(INTERFACE, "Ouroboros", OBJECT, "Ouroboros");
        w.add(ACC_PUBLIC, "Orphan", "Missing");
        w.add(ACC_PUBLIC, "ExtendsFinal", "java/lang/String");
        w.add(ACC_PUBLIC, "ExtendsInterface", "p/Face");
        w.add(ACC_PUBLIC, "ExtendsInternal", "p/Internal");
        w.add(ACC_PUBLIC, "ImplementsClass", OBJECT, "p/Lib");
        method(w.add(ACC_PUBLIC, "OverridesFinal", "p/Lib"), ACC_PUBLIC, "final");
        w.add(ACC_PUBLIC, "p/Value", OBJECT);
        method(lib, ACC_PUBLIC | ACC_STATIC, "take", "(Lp/Value;)V", m -> {});
        return w;
    }

    /** Runs the code many times, behind a test that skips it on all but every 100th call. */
    static void show(String what, World world, Consumer<MethodVisitor> code) throws Exception {
        ClassWriter type = world.add(ACC_PUBLIC, "Client", OBJECT, "java/util/function/IntConsumer");
        method(type, ACC_PUBLIC, "accept", "(I)V", m -> {
            Label run = new Label();
            m.visitVarInsn(ILOAD, 1);
            m.visitJumpInsn(IFEQ, run);
            m.visitInsn(RETURN);
            m.visitLabel(run);
            code.accept(m);
        });
        IntConsumer client = (IntConsumer) world.loadClass("Client").getConstructor().newInstance();
        Map<String, Integer> errors = new TreeMap<>();
        for (int i = 1; i <= 40_000; i++) {
            try {
                client.accept(i % 100);
            } catch (LinkageError e) {
                errors.merge(e.getClass().getSimpleName(), 1, Integer::sum);
            }
        }
        System.out.println(what + ": " + errors);
    }

    static void create(MethodVisitor m, String type) {
        m.visitTypeInsn(NEW, type);
        m.visitInsn(DUP);
        m.visitMethodInsn(INVOKESPECIAL, type, "<init>", "()V", false);
    }

    static void call(String how, int opcode, String receiver, String owner, String name) throws Exception {
        show(how + " " + owner + "." + name + " on " + receiver, library(), m -> {
            create(m, receiver);
            m.visitMethodInsn(opcode, owner, name, "()V", opcode == INVOKEINTERFACE);
        });
    }

    public static void main(String[] args) throws Exception {
        for (String type : new String[] {"p/Permitted", "p/Intruder", "p/Face", "p/Abstract", "p/Internal", "Missing",
                "Orphan", "Chicken", "Ouroboros", "ExtendsFinal", "ExtendsInterface", "ExtendsInternal",
                "ImplementsClass", "OverridesFinal", "jdk/internal/misc/VM"}) {
            show("new " + type, library(), m -> create(m, type));
        }
        for (String field : new String[] {"shared", "instance", "constant", "secret", "missing"}) {
            show("putstatic " + field, library(), m -> {
                m.visitInsn(ICONST_1);
                m.visitFieldInsn(PUTSTATIC, "p/Lib", field, "I");
            });
            show("getfield " + field, library(), m -> {
                create(m, "p/Lib");
                m.visitFieldInsn(GETFIELD, "p/Lib", field, "I");
            });
        }
        for (String name : new String[] {"virtual", "static", "private", "package", "protected", "native", "missing"}) {
            call("invokevirtual", INVOKEVIRTUAL, "p/Lib", "p/Lib", name);
        }
        call("invokestatic", INVOKESTATIC, "p/Lib", "p/Lib", "virtual");
        call("invokevirtual", INVOKEVIRTUAL, "p/Shy", "p/Face", "virtual");
        call("invokevirtual", INVOKEVIRTUAL, "p/Unfinished", "p/Abstract", "virtual");
        call("invokeinterface", INVOKEINTERFACE, "p/Lib", "p/Lib", "virtual");
        for (String receiver : new String[] {"p/Lib", "p/Unfinished", "p/Shy"}) {
            call("invokeinterface", INVOKEINTERFACE, receiver, "p/Face", "virtual");
        }
        for (int loaded = 0; loaded < 4; loaded++) { // two loaders, each with its own p.Value
            World parent = library(), child = new World(parent);
            child.add(ACC_PUBLIC, "p/Value", OBJECT);
            if (loaded % 2 == 1) parent.loadClass("p.Value");
            if (loaded >= 2) child.loadClass("p.Value");
            show("loader constraint, loaded " + loaded, child, m -> {
                m.visitInsn(ACONST_NULL);
                m.visitMethodInsn(INVOKESTATIC, "p/Lib", "take", "(Lp/Value;)V", false);
            });
            try {
                System.out.println("  same class " + (parent.loadClass("p.Value") == child.loadClass("p.Value")));
            } catch (LinkageError e) {
                System.out.println("  loading both: " + e.getClass().getSimpleName());
            }
        }
    }
}
