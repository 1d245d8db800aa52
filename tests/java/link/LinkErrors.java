// Each error of JVMS chapter 5 has the stock class and message, and has them again at a second attempt.
// jars: asm
// needs: libasm-java
import static org.objectweb.asm.Opcodes.*;

import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;

public class LinkErrors {
    static final String OBJECT = Forge.OBJECT;
    static final int INTERFACE = Forge.INTERFACE;

    static ClassWriter method(ClassWriter type, int access, String name) {
        return Forge.method(type, access, name, "()V", code -> {});
    }

    static void addSupertypes(Forge forge) {
        forge.add(0, "p/Internal", OBJECT);
        forge.add(ACC_INTERFACE | ACC_ABSTRACT, "p/InternalFace", OBJECT);
        forge.add(ACC_PUBLIC, "p/Sealed", OBJECT).visitPermittedSubclass("q/Shy");
        forge.add(INTERFACE, "p/SealedFace", OBJECT).visitPermittedSubclass("p/Nobody");
        forge.add(0, "q/Shy", "p/Sealed");
        forge.add(0, "q/r/Shy", "p/Sealed");
        forge.add(0, "Shy", "p/Sealed");
        forge.add(ACC_PUBLIC, "Intruder", "p/Sealed");
        forge.add(ACC_PUBLIC, "SealedImplementor", OBJECT, "p/SealedFace");
        forge.add(INTERFACE, "SealedExtender", OBJECT, "p/SealedFace");
        forge.add(ACC_PUBLIC, "Orphan", "Missing");
        forge.add(ACC_PUBLIC, "Chicken", "Egg");
        forge.add(ACC_PUBLIC, "Egg", "Chicken");
        forge.add(ACC_PUBLIC, "ExtendsFinal", "java/lang/String");
        forge.add(ACC_PUBLIC, "ExtendsInterface", "p/Face");
        forge.add(ACC_PUBLIC, "ExtendsInternal", "p/Internal");
        forge.add(ACC_PUBLIC, "ImplementsInternal", OBJECT, "p/InternalFace");
        forge.add(ACC_PUBLIC, "ImplementsClass", OBJECT, "p/Lib");
        forge.add(ACC_PUBLIC, "ExtendsUnexported", "jdk/internal/misc/VM");
        method(forge.add(ACC_PUBLIC, "OverridesFinal", "p/Lib"), ACC_PUBLIC, "last");
    }

    static void addNests(Forge forge) {
        ClassWriter host = forge.add(ACC_PUBLIC, "Host", OBJECT);
        host.visitNestMember("Member");
        host.visitNestMember("p/Abroad");
        method(host, ACC_PRIVATE | ACC_STATIC, "secret");
        for (String name : new String[] {"Member", "Unlisted", "p/Abroad", "Homeless"}) {
            ClassWriter member = forge.add(ACC_PUBLIC, name, OBJECT);
            member.visitNestHost(name.equals("Homeless") ? "Missing" : "Host");
            Forge.method(member, ACC_PUBLIC | ACC_STATIC, "peek", "()V",
                    code -> code.visitMethodInsn(INVOKESTATIC, "Host", "secret", "()V", false));
        }
    }

    static Forge library() {
        Forge forge = new Forge("library", null);
        ClassWriter lib = forge.add(ACC_PUBLIC, "p/Lib", OBJECT);
        lib.visitField(ACC_PUBLIC, "instance", "I", null, null);
        lib.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "constant", "I", null, null);
        lib.visitField(ACC_PROTECTED | ACC_STATIC, "guarded", "I", null, null);
        method(lib, ACC_PUBLIC, "virtual");
        method(lib, ACC_PUBLIC | ACC_FINAL, "last");
        method(lib, ACC_PUBLIC | ACC_STATIC, "shared");
        method(lib, ACC_PRIVATE, "hidden");
        Forge.method(lib, ACC_PUBLIC, "<init>", "(I)V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        });
        Forge.method(lib, ACC_PUBLIC | ACC_STATIC, "reset", "()V", code -> put(code, "constant"));
        forge.add(ACC_PUBLIC, "p/Sub", "p/Lib");
        ClassWriter face = forge.add(INTERFACE, "p/Face", OBJECT);
        method(face, ACC_PUBLIC | ACC_ABSTRACT, "virtual");
        method(face, ACC_PUBLIC | ACC_STATIC, "shared");
        forge.add(INTERFACE, "p/SubFace", OBJECT, "p/Face");
        forge.add(ACC_PUBLIC, "p/Unfinished", OBJECT, "p/Face");
        method(forge.add(ACC_PUBLIC, "p/Shy", OBJECT, "p/Face"), ACC_PROTECTED, "virtual");
        method(forge.add(ACC_PUBLIC | ACC_ABSTRACT, "p/Abstract", "p/Lib"), ACC_PUBLIC | ACC_ABSTRACT, "virtual");
        Forge.method(forge.add(ACC_PUBLIC, "p/Concrete", "p/Abstract"), ACC_PUBLIC, "up", "()V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, "p/Lib", "virtual", "()V", false);
        });
        Forge.method(forge.add(ACC_PUBLIC, "p/Broken", OBJECT), ACC_STATIC, "<clinit>", "()V", code -> {
            code.visitInsn(ICONST_0);
            code.visitInsn(ICONST_0);
            code.visitInsn(IDIV);
        });
        forge.add(ACC_PUBLIC, "p/BrokenHeir", "p/Broken");
        method(forge.add(ACC_PUBLIC, "p/Shadow", "p/Lib"), ACC_PUBLIC | ACC_STATIC, "virtual");
        Forge.method(forge.add(ACC_PUBLIC, "p/PastShadow", "p/Shadow"), ACC_PUBLIC, "up", "()V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, "p/Lib", "virtual", "()V", false);
        });
        Forge.method(forge.add(ACC_PUBLIC, "p/PastSubFace", OBJECT, "p/SubFace"), ACC_PUBLIC, "up", "()V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, "p/Face", "virtual", "()V", true);
        });
        addSupertypes(forge);
        addNests(forge);
        return forge;
    }

    static void show(String what, Consumer<MethodVisitor> code) throws Exception {
        Runnable client = library().runnable("Client", code);
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                client.run();
                System.out.println(what + ": runs");
            } catch (LinkageError | NullPointerException error) {
                System.out.println(what + ": " + Forge.describe(error).split("\nException Details")[0]);
            }
        }
    }

    static void put(MethodVisitor code, String field) {
        code.visitInsn(ICONST_1);
        code.visitFieldInsn(PUTSTATIC, "p/Lib", field, "I");
    }

    static void call(int opcode, String receiver, String owner, String name) throws Exception {
        show(owner + "." + name + " on " + receiver, code -> {
            Forge.create(code, receiver);
            code.visitMethodInsn(opcode, owner, name, "()V", opcode == INVOKEINTERFACE);
        });
    }

    static void callStatic(String owner, String name, boolean isInterface) throws Exception {
        show(owner + "." + name, code -> code.visitMethodInsn(INVOKESTATIC, owner, name, "()V", isInterface));
    }

    public static void main(String[] args) throws Exception {
        for (String type : new String[] {"Missing", "Orphan", "Chicken", "p/Face", "p/Internal", "q/Shy", "Intruder",
                "SealedImplementor", "SealedExtender", "ExtendsFinal", "ExtendsInterface", "ExtendsInternal",
                "ImplementsInternal", "ImplementsClass", "ExtendsUnexported", "OverridesFinal", "jdk/internal/misc/VM",
                "p/Broken", "p/BrokenHeir", "q/r/Shy", "Shy"})
            show("new " + type, code -> Forge.create(code, type));
        for (String type : new String[] {"[[Lp/Internal;", "[LMissing;"})
            show("ldc " + type, code -> code.visitLdcInsn(org.objectweb.asm.Type.getType(type)));
        for (String field : new String[] {"instance", "constant", "guarded", "missing"})
            show("putstatic " + field, code -> put(code, field));
        for (String name : new String[] {"shared", "hidden", "missing"}) call(INVOKEVIRTUAL, "p/Sub", "p/Sub", name);
        for (String receiver : new String[] {"p/Lib", "p/Unfinished", "p/Shy"})
            call(INVOKEINTERFACE, receiver, "p/Face", "virtual");
        call(INVOKEINTERFACE, "p/Shy", "p/SubFace", "virtual");
        call(INVOKEINTERFACE, "p/Lib", "p/Lib", "virtual");
        call(INVOKEINTERFACE, "p/Shy", "p/Face", "shared");
        call(INVOKEINTERFACE, "p/Shy", "p/Face", "finalize");
        call(INVOKEINTERFACE, "p/Lib", "p/Face", "notify");
        call(INVOKEVIRTUAL, "p/Shy", "p/Face", "virtual");
        call(INVOKEVIRTUAL, "p/Unfinished", "p/Unfinished", "virtual");
        call(INVOKEVIRTUAL, "p/Concrete", "p/Lib", "virtual");
        call(INVOKEVIRTUAL, "p/Concrete", "p/Concrete", "up");
        call(INVOKEVIRTUAL, "p/PastShadow", "p/PastShadow", "up");
        call(INVOKEVIRTUAL, "p/PastSubFace", "p/PastSubFace", "up");
        for (int kind : new int[] {H_INVOKEVIRTUAL, H_INVOKESTATIC, H_INVOKESPECIAL})
            for (String owner : new String[] {"p/Lib", "p/Face"})
                for (String name : new String[] {"virtual", "shared", "hidden", "missing"})
                    show("handle " + kind + " of " + owner + "." + name,
                            code -> code.visitLdcInsn(new Handle(kind, owner, name, "()V", false)));
        for (String invoker : new String[] {"MethodHandle.invoke", "MethodHandle.invokeExact", "VarHandle.set"})
            show(invoker + " on null", code -> {
                String[] parts = invoker.split("\\.");
                code.visitInsn(ACONST_NULL);
                code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/" + parts[0], parts[1], "()V", false);
            });
        callStatic("p/Sub", "virtual", false);
        callStatic("p/Lib", "reset", false);
        callStatic("p/Lib", "shared", true);
        callStatic("p/Face", "shared", false);
        callStatic("p/SubFace", "shared", true);
        callStatic("p/Unfinished", "shared", false);
        for (String member : new String[] {"Member", "Unlisted", "p/Abroad", "Homeless"}) callStatic(member, "peek", false);
        show("inherited constructor", code -> {
            code.visitTypeInsn(NEW, "p/Sub");
            code.visitInsn(ICONST_0);
            code.visitMethodInsn(INVOKESPECIAL, "p/Sub", "<init>", "(I)V", false);
        });
    }
}
