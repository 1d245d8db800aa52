// What only hand-made class files do: unbalanced locking, values too wide for their type, and huge frames.
// jars: asm
// needs: libasm-java
// flags: -Xss8m
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

public class UnusualMethods {
    static final Object LOCK = new Object();
    static final int WIDE = 0x1287e;

    // Makes `body(Object lock, int wide)`, and calls it from bytecode that takes its result for an int.
    static void check(String name, int access, String result, Consumer<MethodVisitor> body) throws Exception {
        String descriptor = "(Ljava/lang/Object;I)";
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, name, null, "java/lang/Object", null);
        writer.visitField(ACC_STATIC, "field", result, null, null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC | access, "body", descriptor + result, null, null);
        body.accept(code);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "call", descriptor + "I", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitVarInsn(ILOAD, 1);
        code.visitMethodInsn(INVOKESTATIC, name, "body", descriptor + result, false);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);

        Class<?> made = MethodHandles.lookup().defineClass(writer.toByteArray());
        Method call = made.getMethod("call", Object.class, int.class);
        Object outcome;
        try {
            outcome = call.invoke(null, LOCK, WIDE);
        } catch (InvocationTargetException e) {
            outcome = e.getCause().getClass();
        }
        System.out.println(name + " " + outcome + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(made));
    }

    static void lock(MethodVisitor code, int... opcodes) {
        for (int opcode : opcodes) {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(opcode);
        }
        code.visitInsn(ICONST_1);
    }

    static void locking() throws Exception {
        check("Balanced", 0, "I", code -> lock(code, MONITORENTER, MONITORENTER, MONITOREXIT, MONITOREXIT));
        check("LeftLocked", 0, "I", code -> lock(code, MONITORENTER));
        check("LeftLockedToo", ACC_SYNCHRONIZED, "I", code -> lock(code, MONITORENTER));
        check("NeverLocked", 0, "I", code -> lock(code, MONITOREXIT));
        synchronized (LOCK) {
            check("CallersLock", 0, "I", code -> lock(code, MONITOREXIT));
        }
        check("ThrowsLocked", 0, "I", code -> {
            lock(code, MONITORENTER);
            code.visitInsn(ICONST_0);
            code.visitInsn(IDIV);
        });
    }

    static void narrowing() throws Exception {
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            check("Returns" + type, 0, type, code -> code.visitVarInsn(ILOAD, 1));
            check("ReturnsConstant" + type, 0, type, code -> code.visitLdcInsn(WIDE + 0x81));
            check("Stores" + type, 0, type, code -> {
                code.visitVarInsn(ILOAD, 1);
                code.visitFieldInsn(PUTSTATIC, "Stores" + type, "field", type);
                code.visitFieldInsn(GETSTATIC, "Stores" + type, "field", type);
                code.visitInsn(ICONST_1);
                code.visitInsn(ISHR);
            });
        }
        check("StoresElement", 0, "I", code -> {
            code.visitInsn(ICONST_1);
            code.visitIntInsn(NEWARRAY, T_BOOLEAN);
            code.visitInsn(ICONST_0);
            code.visitInsn(DUP2);
            code.visitVarInsn(ILOAD, 1);
            code.visitInsn(BASTORE);
            code.visitInsn(BALOAD);
        });
    }

    public static void main(String[] args) throws Exception {
        locking();
        narrowing();
        check("HugeFrame", 0, "I", code -> {
            code.visitVarInsn(ILOAD, 1);
            code.visitVarInsn(ISTORE, 65534);
            code.visitIincInsn(65534, -1000);
            code.visitVarInsn(ILOAD, 65534);
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "toString", "(I)Ljava/lang/String;", false);
            code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
            code.visitVarInsn(ILOAD, 65534);
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Math", "addExact", "(II)I", false);
        });
    }
}
