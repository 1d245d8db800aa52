// A nest, a sealed hierarchy and a list of member classes that are long enough to be hashed admit those that they list, and no other.
// needs: libasm-java
// jars: asm
// modes: default stressed
import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.ClassWriter;

public class LargeFamilies {
    static final int SIZE = 300;

    static String attempt(java.util.concurrent.Callable<Object> question) {
        try {
            return String.valueOf(question.call());
        } catch (Throwable error) {
            return error.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) {
        Forge forge = new Forge("family", null);
        ClassWriter head = forge.add(ACC_PUBLIC, "Head", Forge.OBJECT);
        for (int i = 0; i < SIZE; i++) {
            String name = "Member" + i;
            // Each relation leaves out other members, so that one list cannot answer for another.
            if (i % 3 != 0) head.visitNestMember(name);
            if (i % 5 != 0) head.visitPermittedSubclass(name);
            head.visitInnerClass(name, i % 7 != 0 ? "Head" : "Stranger", name, ACC_STATIC);
            ClassWriter member = forge.add(ACC_PUBLIC, name, "Head");
            member.visitNestHost("Head");
            member.visitInnerClass(name, "Head", name, ACC_STATIC);
        }
        for (int i = 0; i < SIZE; i++) {
            String name = "Member" + i;
            System.out.println(attempt(() -> forge.loadClass(name).getNestHost()) + ", "
                    + attempt(() -> forge.loadClass(name).getDeclaringClass()));
        }
    }
}
