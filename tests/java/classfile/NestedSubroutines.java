// Subroutines that nest too deeply to be copied for each caller still run, while the collector moves what their
// callers left in a local that holds a reference at one jsr and a number at the next.
// jars: asm
// needs: libasm-java
// modes: default stressed
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

public class NestedSubroutines {
    static final int LEVELS = 24, CHOICES = 0, LOG = 1, FIRST_OWN = 2;

    static void append(MethodVisitor code, int load, int slot, String type) {
        code.visitVarInsn(ALOAD, LOG);
        code.visitVarInsn(load, slot);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/StringBuilder", "append",
                "(" + type + ")Ljava/lang/StringBuilder;", false);
        code.visitInsn(POP);
    }

    /** Calls the next level with a new string in its local, and if its bit of the choices is set, with an int too. */
    static void level(MethodVisitor code, int level, Label next) {
        int address = FIRST_OWN + 2 * level, own = address + 1;
        Label done = new Label();
        code.visitVarInsn(ASTORE, address);
        code.visitLdcInsn(level + 100);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "toHexString", "(I)Ljava/lang/String;", false);
        code.visitVarInsn(ASTORE, own);
        code.visitJumpInsn(JSR, next);
        append(code, ALOAD, own, "Ljava/lang/String;");
        code.visitVarInsn(ILOAD, CHOICES);
        code.visitLdcInsn(1 << level);
        code.visitInsn(IAND);
        code.visitJumpInsn(IFEQ, done);
        code.visitLdcInsn(0x7654321);
        code.visitVarInsn(ISTORE, own);
        code.visitJumpInsn(JSR, next);
        code.visitIincInsn(own, -level);
        append(code, ILOAD, own, "I");
        code.visitLabel(done);
        code.visitVarInsn(RET, address);
    }

    public static void main(String[] args) throws Exception {
        ClassWriter type = new ClassWriter(0);
        type.visit(V1_4, ACC_PUBLIC, "Nest", null, "java/lang/Object", null);
        MethodVisitor code = type.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(ILjava/lang/StringBuilder;)V", null, null);
        Label[] entries = new Label[LEVELS + 1];
        Arrays.setAll(entries, i -> new Label());
        code.visitJumpInsn(JSR, entries[0]);
        code.visitInsn(RETURN);
        for (int i = 0; i < LEVELS; i++) {
            code.visitLabel(entries[i]);
            level(code, i, entries[i + 1]);
        }
        code.visitLabel(entries[LEVELS]);
        code.visitVarInsn(ASTORE, FIRST_OWN + 2 * LEVELS);
        code.visitVarInsn(RET, FIRST_OWN + 2 * LEVELS);
        code.visitMaxs(2, FIRST_OWN + 2 * LEVELS + 1);

        Method run = MethodHandles.lookup().defineClass(type.toByteArray()).getMethod("run", int.class, StringBuilder.class);
        for (int choices : new int[] {0, 1, 0x800001, 0x249249, 0xff0000}) {
            StringBuilder log = new StringBuilder();
            run.invoke(null, choices, log);
            System.out.println(log.length() + " " + log.toString().hashCode());
        }
    }
}
