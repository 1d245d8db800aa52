// With verification off, a method that uses more locals and stack than it declares gets the frame that it needs.
// needs: libasm-java
// jars: asm
// flags: -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote
// stock: no
// stdout: ^last 40000, sum 120 for each$
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import org.objectweb.asm.*;

public class UnderstatedFrames {
    static long sum;

    static void pause() { if (sum == 0) System.gc(); }

    static byte[] generate() {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC, "Cramped", null, "java/lang/Object", new String[] {"java/util/function/Function"});
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 1);
        code = writer.visitMethod(ACC_PUBLIC, "apply", "(Ljava/lang/Object;)Ljava/lang/Object;", null, null);
        code.visitVarInsn(ALOAD, 1);
        code.visitVarInsn(ASTORE, 300);
        for (long i = 1; i <= 15; i++) code.visitLdcInsn(i);
        code.visitMethodInsn(INVOKESTATIC, "UnderstatedFrames", "pause", "()V", false);
        for (int i = 1; i < 15; i++) code.visitInsn(LADD);
        code.visitVarInsn(LSTORE, 5000);
        code.visitMethodInsn(INVOKESTATIC, "UnderstatedFrames", "pause", "()V", false);
        code.visitVarInsn(LLOAD, 5000);
        code.visitFieldInsn(PUTSTATIC, "UnderstatedFrames", "sum", "J");
        code.visitVarInsn(ALOAD, 300);
        code.visitInsn(ARETURN);
        code.visitMaxs(1, 2);
        return writer.toByteArray();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        var cramped = (Function<Object, Object>) MethodHandles.lookup().defineClass(generate()).getConstructor().newInstance();
        Object last = null;
        for (int i = 1; i <= 40_000; i++) {
            last = cramped.apply(i);
            if (!last.equals(i) || sum != 120) throw new AssertionError(last + " " + sum);
        }
        System.out.println("last " + last + ", sum " + sum + " for each");
    }
}
