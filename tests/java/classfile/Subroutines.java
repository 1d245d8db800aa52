// Catches a VM that knows only what today's javac emits. Classes of versions 45 to 50 use jsr and ret: nested,
// left by a jump or an exception, and collecting while a local's type depends on who called the subroutine.
// flags: -Xmx16m
// jars: asm
// needs: libasm-java
// timeout: 200
// modes: default
// slow: interpreted compiled stressed
import static org.objectweb.asm.Opcodes.*;

import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

public class Subroutines {
    static final int ARGUMENT = 1, RESULT = 2;
    static volatile Object sink;

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    public static int mix(int value) {
        sink = new byte[200];
        return value * 31 + 7;
    }

    static void mixResult(MethodVisitor m) {
        m.visitVarInsn(ILOAD, RESULT);
        m.visitMethodInsn(INVOKESTATIC, "Subroutines", "mix", "(I)I", false);
        m.visitVarInsn(ISTORE, RESULT);
    }

    static void maskArgument(MethodVisitor m, int mask) {
        m.visitVarInsn(ILOAD, ARGUMENT);
        m.visitIntInsn(BIPUSH, mask);
        m.visitInsn(IAND);
    }

    static void returnResult(MethodVisitor m) {
        m.visitVarInsn(ILOAD, RESULT);
        m.visitInsn(IRETURN);
    }

    static void subroutine(MethodVisitor m, Label entry, int slot, Runnable body) {
        m.visitLabel(entry);
        m.visitVarInsn(ASTORE, slot);
        body.run();
        m.visitVarInsn(RET, slot);
    }

    /** try { return result / (argument & 127); } finally { mix }, and the exception caught outside it. */
    static void tryFinally(MethodVisitor m) {
        Label start = new Label(), any = new Label(), cleanup = new Label(), outer = new Label();
        m.visitTryCatchBlock(start, any, any, null);
        m.visitTryCatchBlock(start, outer, outer, "java/lang/ArithmeticException");
        m.visitLabel(start);
        m.visitVarInsn(ILOAD, RESULT);
        maskArgument(m, 127);
        m.visitInsn(IDIV);
        m.visitVarInsn(ISTORE, 3);
        m.visitJumpInsn(JSR, cleanup);
        m.visitVarInsn(ILOAD, 3);
        m.visitInsn(IRETURN);
        m.visitLabel(any);
        m.visitVarInsn(ASTORE, 3);
        m.visitJumpInsn(JSR, cleanup);
        m.visitVarInsn(ALOAD, 3);
        m.visitInsn(ATHROW);
        m.visitLabel(outer);
        m.visitInsn(POP);
        returnResult(m);
        subroutine(m, cleanup, 4, () -> mixResult(m));
    }

    /** Local 3 is an int for one caller and the only reference to a young string for the other. */
    static void conflictingLocal(MethodVisitor m) {
        Label collect = new Label();
        m.visitLdcInsn(0xfff00010);
        m.visitVarInsn(ISTORE, 3);
        m.visitJumpInsn(JSR, collect);
        m.visitVarInsn(ILOAD, 3);
        m.visitVarInsn(ILOAD, RESULT);
        m.visitInsn(IXOR);
        m.visitMethodInsn(INVOKESTATIC, "java/lang/String", "valueOf", "(I)Ljava/lang/String;", false);
        m.visitVarInsn(ASTORE, 3);
        m.visitJumpInsn(JSR, collect);
        m.visitVarInsn(ALOAD, 3);
        m.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "hashCode", "()I", false);
        m.visitInsn(IRETURN);
        subroutine(m, collect, 4, () -> mixResult(m));
    }

    /** The inner subroutine returns normally, or by the outer one's ret, or not at all. */
    static void nested(MethodVisitor m) {
        Label outer = new Label(), inner = new Label(), unwind = new Label(), out = new Label();
        m.visitJumpInsn(JSR, outer);
        m.visitIincInsn(RESULT, 1000);
        m.visitLabel(out);
        returnResult(m);
        subroutine(m, outer, 3, () -> {
            m.visitJumpInsn(JSR, inner);
            m.visitIincInsn(RESULT, 5);
            m.visitJumpInsn(JSR, inner);
            m.visitLabel(unwind);
        });
        subroutine(m, inner, 300, () -> {
            mixResult(m);
            maskArgument(m, 3);
            m.visitJumpInsn(IFEQ, out);
            maskArgument(m, 4);
            m.visitJumpInsn(IFEQ, unwind);
        });
    }

    /** A loop inside a subroutine, which is called with an operand on the stack and is once very long. */
    static void hotLoop(MethodVisitor m) {
        Label entry = new Label(), loop = new Label();
        m.visitVarInsn(ILOAD, ARGUMENT);
        m.visitJumpInsn(JSR, entry);
        m.visitVarInsn(ILOAD, RESULT);
        m.visitInsn(ISUB);
        m.visitInsn(IRETURN);
        subroutine(m, entry, 4, () -> {
            m.visitLdcInsn(100_000);
            m.visitVarInsn(ILOAD, ARGUMENT);
            m.visitInsn(IDIV);
            m.visitVarInsn(ISTORE, 3);
            m.visitLabel(loop);
            m.visitIincInsn(RESULT, 3);
            m.visitIincInsn(3, -1);
            m.visitVarInsn(ILOAD, 3);
            m.visitJumpInsn(IFGT, loop);
        });
    }

    static String run(int version, Consumer<MethodVisitor> body) throws Exception {
        ClassWriter type = new ClassWriter(0);
        type.visit(version, ACC_PUBLIC, "Old", null, "java/lang/Object",
                new String[] {"java/util/function/IntUnaryOperator"});
        MethodVisitor m = type.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        m.visitVarInsn(ALOAD, 0);
        m.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        m.visitInsn(RETURN);
        m.visitMaxs(1, 1);
        m = type.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null);
        m.visitVarInsn(ILOAD, ARGUMENT);
        m.visitVarInsn(ISTORE, RESULT);
        body.accept(m);
        m.visitMaxs(4, 301);
        try {
            var old = (IntUnaryOperator) new Loader().define(type.toByteArray()).getConstructor().newInstance();
            int checksum = 0;
            for (int i = 1; i <= 100_000; i++) checksum = checksum * 31 + old.applyAsInt(i);
            return Integer.toString(checksum);
        } catch (VerifyError e) {
            return "VerifyError";
        }
    }

    public static void main(String[] args) throws Exception {
        for (int version : new int[] {V1_1, V1_2, V1_3, V1_4, V1_5, V1_6, V1_7}) {
            System.out.println((version & 0xffff) + ": " + run(version, Subroutines::tryFinally) + " "
                    + run(version, Subroutines::conflictingLocal) + " " + run(version, Subroutines::nested) + " "
                    + run(version, Subroutines::hotLoop));
        }
    }
}
