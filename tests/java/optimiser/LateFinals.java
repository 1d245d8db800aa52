// modes: compiled quick
// stock: no
// needs: libasm-java
// jars: asm
import static org.objectweb.asm.Opcodes.*;

import java.util.function.IntUnaryOperator;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** In a class file from before Java 9, a static final field that some method writes is no constant.
 * The stock JVM's compilers take it for one. */
public class LateFinals extends ClassLoader {
    /** Its operator returns the field, and keeps its argument there. */
    Class<?> forge() {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.visit(V1_8, ACC_PUBLIC, "Old", null, Forge.OBJECT, new String[] {"java/util/function/IntUnaryOperator"});
        type.visitField(ACC_STATIC | ACC_FINAL, "last", "I", null, null);
        Forge.method(type, ACC_PUBLIC, "<init>", "()V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, Forge.OBJECT, "<init>", "()V", false);
        });
        MethodVisitor code = type.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null);
        code.visitFieldInsn(GETSTATIC, "Old", "last", "I");
        code.visitVarInsn(ILOAD, 1);
        code.visitFieldInsn(PUTSTATIC, "Old", "last", "I");
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        byte[] bytes = type.toByteArray();
        return defineClass("Old", bytes, 0, bytes.length);
    }

    public static void main(String[] args) throws Exception {
        var swap = (IntUnaryOperator) new LateFinals().forge().getConstructor().newInstance();
        for (int i = 1; i < 20_000; i++) {
            if (swap.applyAsInt(i) != i - 1) throw new AssertionError("a stale value at " + i);
        }
    }
}
