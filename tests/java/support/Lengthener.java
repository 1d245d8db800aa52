import org.objectweb.asm.*;

/** Puts a nop before the code of each method, so that a redefinition really replaces it. */
public class Lengthener {
    public static byte[] lengthen(byte[] bytes) {
        // Debian's ASM refuses the versions after 17's, although it reads all that these classes have.
        byte[] older = bytes.clone();
        older[7] = (byte) Math.min(older[7], 61);
        ClassReader reader = new ClassReader(older);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                return new MethodVisitor(Opcodes.ASM9, super.visitMethod(access, name, type, signature, thrown)) {
                    @Override
                    public void visitCode() {
                        super.visitCode();
                        visitInsn(Opcodes.NOP);
                    }
                };
            }
        }, 0);
        byte[] longer = writer.toByteArray();
        longer[7] = bytes[7];
        return longer;
    }
}
