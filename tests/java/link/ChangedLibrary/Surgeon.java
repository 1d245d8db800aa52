import static org.objectweb.asm.Opcodes.*;

import java.lang.instrument.*;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import org.objectweb.asm.*;
import org.objectweb.asm.commons.*;
import org.objectweb.asm.tree.*;

/**
 * Given a list of Class.member, makes each method set a field of a witness class, and renames each field. A method that
 * comes with its descriptor is renamed, and Class.field:descriptor changes the field's type.
 */
public class Surgeon implements ClassFileTransformer {
    static String[] members;
    static String witness;

    static byte[] operate(String name, byte[] bytes) {
        for (int i = 0; i < members.length; i++) {
            if (!members[i].startsWith(name + ".")) continue;
            String member = members[i].substring(name.length() + 1);
            ClassNode type = new ClassNode();
            // ASM refuses a version later than it knows, though nothing that it reads has changed.
            byte[] older = bytes.clone();
            older[7] = V17;
            new ClassReader(older).accept(type, 0);
            type.version = bytes[7];
            for (FieldNode field : type.fields)
                if (member.startsWith(field.name + ":")) field.desc = member.substring(field.name.length() + 1);
            for (MethodNode method : type.methods) {
                if (!method.name.equals(member)) continue;
                InsnList marking = new InsnList();
                marking.add(new InsnNode(ICONST_1));
                marking.add(new FieldInsnNode(PUTSTATIC, witness, "ran" + i, "Z"));
                method.instructions.insert(marking);
            }
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(new ClassRemapper(writer, new SimpleRemapper(members[i], "renamed")));
            bytes = writer.toByteArray();
        }
        return bytes;
    }

    static void save(Path folder, String name, byte[] bytes) throws Exception {
        Path file = folder.resolve(name + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, bytes);
    }

    @Override public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        return name == null ? null : operate(name, bytes);
    }

    public static void premain(String list, Instrumentation instrumentation) throws Exception {
        members = list.split(",");
        witness = "Witness";
        instrumentation.redefineModule(Object.class.getModule(), Set.of(Class.forName(witness).getModule()), Map.of(), Map.of(), Set.of(), Map.of());
        instrumentation.addTransformer(new Surgeon());
    }

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        members = args[1].split(",");
        witness = "java/lang/Witness";
        for (String member : members) {
            String name = member.substring(0, member.indexOf('.'));
            save(folder, name, operate(name, Object.class.getResourceAsStream("/" + name + ".class").readAllBytes()));
        }
        for (String name : List.of(witness, "Witness")) {
            ClassWriter writer = new ClassWriter(0);
            writer.visit(V17, ACC_PUBLIC, name, null, "java/lang/Object", null);
            for (int i = 0; i < members.length; i++) writer.visitField(ACC_PUBLIC | ACC_STATIC, "ran" + i, "Z", null, null);
            save(folder, name, writer.toByteArray());
        }
    }
}
