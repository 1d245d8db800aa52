// Catches a verifier that is missing, lax or too strict. Each method body goes through both verifiers: by type
// inference (version 49) and by stack map frames (version 61). Nothing here is run, only linked.
// jars: asm
// needs: libasm-java
// timeout: 120
// modes: default
import static org.objectweb.asm.Opcodes.*;

import java.util.function.Consumer;
import java.util.function.Function;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

public class IllTyped {
    static final String OBJECT = "java/lang/Object", STRING = "java/lang/String";

    interface Step extends Consumer<MethodVisitor> {}

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static Step local(int opcode, int slot) { return m -> m.visitVarInsn(opcode, slot); }

    static Step type(int opcode, String name) { return m -> m.visitTypeInsn(opcode, name); }

    static Step jump(int opcode, Label to) { return m -> m.visitJumpInsn(opcode, to); }

    static Step call(int opcode, String owner, String name, String descriptor) {
        return m -> m.visitMethodInsn(opcode, owner, name, descriptor, opcode == INVOKEINTERFACE);
    }

    /** Places a label, with a frame that has no locals and the given stack; old classes drop the frame. */
    record Target(Label label, Object... stack) {}

    /** A step is an opcode, a string to load, a label, a Target or a Step. There are 3 stack and 3 local slots. */
    static String link(int version, String name, String descriptor, Object[] steps) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, ACC_PUBLIC | ACC_SUPER, "T", null, OBJECT, null);
        MethodVisitor m = writer.visitMethod(name.equals("<init>") ? 0 : ACC_STATIC, name, descriptor, null, null);
        for (Object step : steps) {
            if (step instanceof Integer opcode) m.visitInsn(opcode);
            else if (step instanceof String text) m.visitLdcInsn(text);
            else if (step instanceof Label label) m.visitLabel(label);
            else if (step instanceof Step custom) custom.accept(m);
            else if (step instanceof Target target) {
                m.visitLabel(target.label);
                if (version >= V1_6) m.visitFrame(F_FULL, 0, null, target.stack.length, target.stack);
            }
        }
        m.visitMaxs(3, 3);
        try {
            Loader loader = new Loader();
            Class.forName(loader.define(writer.toByteArray()).getName(), true, loader);
            return "accepted";
        } catch (LinkageError | ClassNotFoundException e) {
            return e.getClass().getSimpleName();
        }
    }

    static void show(String what, String descriptor, Object... steps) {
        String name = what.startsWith("constructor") ? "<init>" : "m";
        System.out.println(what + ": " + link(V1_5, name, descriptor, steps) + " "
                + link(V17, name, descriptor, steps));
    }

    static void flow(String what, Function<Label, Object[]> body) {
        System.out.println(what + ": " + link(V1_5, "m", "(I)V", body.apply(new Label())) + " "
                + link(V17, "m", "(I)V", body.apply(new Label())));
    }

    static Object[] of(Object... steps) { return steps; }

    public static void main(String[] args) {
        Step fresh = type(NEW, OBJECT), init = call(INVOKESPECIAL, OBJECT, "<init>", "()V"), self = local(ALOAD, 0);
        Step length = call(INVOKEVIRTUAL, STRING, "length", "()I"), flag = local(ILOAD, 0);
        show("well typed", "()I", "text", length, IRETURN);
        show("underflow", "()V", POP, RETURN);
        show("overflow", "()V", LCONST_0, LCONST_0, RETURN);
        show("falls off the end", "()V", NOP);
        show("undefined opcode", "()V", 0xe0, RETURN);
        show("int as reference", "()Ljava/lang/Object;", ICONST_1, ARETURN);
        show("reference as int", "()I", "text", IRETURN);
        show("float as int", "()I", FCONST_1, ICONST_1, IADD, IRETURN);
        show("returns nothing", "()I", RETURN);
        show("pops half a long", "()V", LCONST_0, POP, RETURN);
        show("swaps half a long", "()V", LCONST_0, ICONST_0, SWAP, RETURN);
        show("dup_x1 into a double", "()V", DCONST_0, DUP_X1, RETURN);
        show("unset local", "()I", local(ILOAD, 1), IRETURN);
        show("local beyond the frame", "()V", LCONST_0, local(LSTORE, 2), RETURN);
        show("half a long local", "(J)I", local(ILOAD, 1), IRETURN);
        show("long with a half overwritten", "(J)J", ICONST_0, local(ISTORE, 1), local(LLOAD, 0), LRETURN);
        show("iinc of a reference", "([I)V", (Step) m -> m.visitIincInsn(0, 8), RETURN);
        show("wrong receiver", "(Ljava/lang/Object;)I", self, length, IRETURN);
        show("wrong result", "()Ljava/lang/Integer;", "text", ARETURN);
        show("anything passes for an interface", "()Ljava/lang/Runnable;", "text", ARETURN);
        show("covariant array", "([[I)[Ljava/lang/Object;", self, ARETURN);
        show("primitive array as Object[]", "([I)[Ljava/lang/Object;", self, ARETURN);
        show("laload of int[]", "([I)J", self, ICONST_0, LALOAD, LRETURN);
        show("baload of boolean[]", "([Z)I", self, ICONST_0, BALOAD, IRETURN);
        show("length of a string", "()I", "text", ARRAYLENGTH, IRETURN);
        show("throws a string", "()V", "text", ATHROW);
        show("locks an int", "()V", ICONST_0, MONITORENTER, RETURN);
        show("new of an array type", "()V", type(NEW, "[I"), RETURN);
        show("too many dimensions", "()V", ICONST_1, ICONST_1, (Step) m -> m.visitMultiANewArrayInsn("[I", 2), RETURN);
        show("uninitialized result", "()Ljava/lang/Object;", fresh, ARETURN);
        show("initialized through a copy", "()Ljava/lang/Object;", fresh, DUP, local(ASTORE, 0), init, self, ARETURN);
        show("initialized twice", "()V", fresh, DUP, init, init, RETURN);
        show("initialized as another class", "()V", type(NEW, STRING), init, RETURN);
        show("invokespecial on a stranger", "()I", "text", call(INVOKESPECIAL, STRING, "length", "()I"), IRETURN);
        show("protected method of another", "()V", "text", call(INVOKEVIRTUAL, OBJECT, "finalize", "()V"), RETURN);
        show("protected clone of an array", "([I)V", self, call(INVOKEVIRTUAL, OBJECT, "clone", "()L" + OBJECT + ";"),
                RETURN);
        show("constructor", "()V", self, init, RETURN);
        show("constructor without super", "()V", RETURN);
        show("constructor that only throws", "()V", ACONST_NULL, ATHROW);
        show("constructor using this early", "()V", self, call(INVOKEVIRTUAL, OBJECT, "notify", "()V"), self, init,
                RETURN);
        flow("branch with a frame", to -> of(flag, jump(IFEQ, to), new Target(to), RETURN));
        flow("branch without a frame", to -> of(flag, jump(IFEQ, to), to, RETURN));
        flow("branch to the end", to -> of(flag, jump(IFEQ, to), RETURN, to));
        flow("depths differ", to -> of(flag, jump(IFEQ, to), ICONST_0, new Target(to, INTEGER), RETURN));
        flow("stack grows in a loop", to -> of(new Target(to), ICONST_0, jump(GOTO, to)));
        flow("frame claims a subtype", to -> of(fresh, DUP, init, new Target(to, STRING), length, RETURN));
        flow("frame forgets a local", to -> of(NOP, new Target(to), flag, RETURN));
        flow("ill-typed dead code", to -> of(RETURN, new Target(to), IADD, RETURN));
        flow("subroutine", to -> of(jump(JSR, to), RETURN, to, local(ASTORE, 1), local(RET, 1)));
        flow("ret through an int", to -> of(local(RET, 0)));
        flow("unsorted lookupswitch", to -> of(flag,
                (Step) m -> m.visitLookupSwitchInsn(to, new int[] {2, 1}, new Label[] {to, to}),
                new Target(to), RETURN));
        for (String caught : new String[] {"java/lang/Error", STRING}) {
            flow("catches " + caught, to -> {
                Label start = new Label();
                return of((Step) m -> m.visitTryCatchBlock(start, to, to, caught), start, RETURN,
                        new Target(to, caught), RETURN);
            });
        }
    }
}
