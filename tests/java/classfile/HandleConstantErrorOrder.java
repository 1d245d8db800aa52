// Shows the order of JVMS 5.4.3.5: a method handle constant resolves its method first and its type afterwards,
// so a missing method gives NoSuchMethodError even if its descriptor names a missing class.
// jars: asm
// needs: libasm-java
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import org.objectweb.asm.*;

public class HandleConstantErrorOrder {
    static void load(String self, Handle handle) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V11, ACC_PUBLIC, self, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "get", "()Ljava/lang/Object;", null, null);
        code.visitLdcInsn(handle);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        try {
            MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("get").invoke(null);
        } catch (InvocationTargetException e) {
            System.out.println(self + ": " + e.getCause().getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        load("OfMethod", new Handle(H_INVOKESTATIC, "java/lang/Math", "absent", "(Lno/Such;)V", false));
        load("OfField", new Handle(H_GETSTATIC, "java/lang/Math", "absent", "Lno/Such;", false));
    }
}
