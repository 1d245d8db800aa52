// Catches a compiler that assumes javac's patterns. Each method is legal, and hot enough to be compiled: every
// form of dup, wide locals, an irreducible loop, operands under a loop, odd monitors, and dynamic constants.
// jars: asm
// needs: libasm-java
// timeout: 200
// modes: default
// slow: interpreted compiled stressed
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

public class OddBytecode {
    static final String OBJECT = "java/lang/Object";
    static int bootstraps;

    static Object bootstrap(MethodHandles.Lookup lookup, String name, Class<?> type, long seed) {
        bootstraps++;
        if (name.equals("failing")) throw new IllegalStateException();
        return name.equals("nothing") ? null : (Object) (seed * 31 + name.length());
    }

    static long fold(long sum, long value) { return sum * 31 + value; }

    static void fold(MethodVisitor m) { m.visitMethodInsn(INVOKESTATIC, "OddBytecode", "fold", "(JJ)J", false); }

    static void ops(MethodVisitor m, int... opcodes) {
        for (int opcode : opcodes) m.visitInsn(opcode);
    }

    /** The body has an int argument in local 1, and leaves a long on the stack. */
    static void run(String name, int calls, Consumer<MethodVisitor> body) throws Exception {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        type.visit(V17, ACC_PUBLIC, "Odd", null, OBJECT, new String[] {"java/util/function/IntToLongFunction"});
        MethodVisitor m = type.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        m.visitVarInsn(ALOAD, 0);
        m.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        m.visitInsn(RETURN);
        m.visitMaxs(0, 0);
        m = type.visitMethod(ACC_PUBLIC, "applyAsLong", "(I)J", null, null);
        body.accept(m);
        m.visitInsn(LRETURN);
        m.visitMaxs(0, 0);
        var odd = (IntToLongFunction) MethodHandles.lookup().defineHiddenClass(type.toByteArray(), true)
                .lookupClass().getConstructor().newInstance();
        long checksum = 0;
        Map<String, Integer> thrown = new TreeMap<>();
        for (int i = 0; i < calls; i++) {
            try {
                checksum = fold(checksum, odd.applyAsLong(i));
            } catch (IllegalMonitorStateException | BootstrapMethodError e) {
                thrown.merge(e.getClass().getSimpleName(), 1, Integer::sum);
            }
        }
        System.out.println(name + " " + checksum + " " + thrown + (Thread.holdsLock(odd) ? " still locked" : ""));
    }

    /** Pushes distinct ints (I) and longs (J), shuffles them, and folds what is left from the top down. */
    static void shuffle(String name, int opcode, String before, String after) throws Exception {
        run(name + " " + before, 60_000, m -> {
            for (char kind : before.toCharArray()) {
                m.visitIincInsn(1, 1001);
                m.visitVarInsn(ILOAD, 1);
                if (kind == 'J') ops(m, I2L, DUP2, DUP2, LMUL, LMUL);
            }
            ops(m, opcode, LCONST_1);
            for (int i = after.length() - 1; i >= 0; i--) {
                m.visitVarInsn(LSTORE, 2);
                if (after.charAt(i) == 'I') m.visitInsn(I2L);
                m.visitVarInsn(LLOAD, 2);
                m.visitLdcInsn(1_000_003L);
                ops(m, LMUL, LADD);
            }
        });
    }

    static void wide(MethodVisitor m) {
        m.visitVarInsn(ILOAD, 1);
        ops(m, DUP, I2D);
        m.visitVarInsn(DSTORE, 255);
        m.visitVarInsn(ISTORE, 700);
        m.visitIincInsn(700, -32_768);
        m.visitVarInsn(DLOAD, 255);
        m.visitInsn(D2L);
        m.visitVarInsn(ILOAD, 700);
        m.visitInsn(I2L);
        fold(m);
    }

    /** A loop with two entries, whose running value lives on the operand stack. */
    static void irreducible(MethodVisitor m) {
        Label first = new Label(), second = new Label();
        m.visitInsn(LCONST_1);
        m.visitVarInsn(ILOAD, 1);
        ops(m, ICONST_1, IAND);
        m.visitJumpInsn(IFNE, second);
        m.visitLabel(first);
        m.visitLdcInsn(5L);
        fold(m);
        m.visitLabel(second);
        m.visitVarInsn(ILOAD, 1);
        ops(m, I2L, LXOR);
        m.visitIincInsn(1, -3);
        m.visitVarInsn(ILOAD, 1);
        m.visitJumpInsn(IFGT, first);
    }

    /** One long run of a loop over an uninitialized object, a double and a long. */
    static void operandsUnderLoop(MethodVisitor m) {
        Label loop = new Label();
        m.visitTypeInsn(NEW, "java/util/Date");
        ops(m, DUP, DCONST_1, LCONST_1);
        m.visitLabel(loop);
        m.visitLdcInsn(3L);
        fold(m);
        m.visitIincInsn(1, 1);
        m.visitVarInsn(ILOAD, 1);
        m.visitLdcInsn(3_000_000);
        m.visitJumpInsn(IF_ICMPLT, loop);
        ops(m, DUP2_X2, POP2, D2L, LADD);
        m.visitMethodInsn(INVOKESPECIAL, "java/util/Date", "<init>", "(J)V", false);
        m.visitMethodInsn(INVOKEVIRTUAL, "java/util/Date", "getTime", "()J", false);
    }

    /** Enters (+) and exits (-) monitors. What follows "rarely" runs on one call in 64. */
    static void monitors(String script) throws Exception {
        run("monitors " + script, 60_000, m -> {
            Label end = new Label();
            for (String step : script.split(" ")) {
                if (step.equals("rarely")) {
                    m.visitVarInsn(ILOAD, 1);
                    m.visitIntInsn(BIPUSH, 63);
                    m.visitInsn(IAND);
                    m.visitJumpInsn(IFNE, end);
                    continue;
                }
                if (step.endsWith("this")) m.visitVarInsn(ALOAD, 0); else m.visitLdcInsn("text");
                m.visitInsn(step.startsWith("+") ? MONITORENTER : MONITOREXIT);
            }
            m.visitLabel(end);
            m.visitVarInsn(ILOAD, 1);
            m.visitInsn(I2L);
        });
    }

    static ConstantDynamic constant(String name, String type, Object seed) {
        String descriptor = MethodType.methodType(Object.class, MethodHandles.Lookup.class, String.class, Class.class,
                long.class).toMethodDescriptorString();
        return new ConstantDynamic(name, type,
                new Handle(H_INVOKESTATIC, "OddBytecode", "bootstrap", descriptor, false), seed);
    }

    static void constants(MethodVisitor m) {
        Label end = new Label();
        m.visitLdcInsn(constant("outer", "J", constant("in", "J", 9L)));
        m.visitLdcInsn(constant("nothing", "Ljava/lang/String;", 0L));
        m.visitJumpInsn(IFNONNULL, end);
        m.visitVarInsn(ILOAD, 1);
        m.visitLdcInsn(59_990);
        m.visitJumpInsn(IF_ICMPLT, end);
        m.visitLdcInsn(constant("failing", "J", 0L));
        fold(m);
        m.visitLabel(end);
    }

    public static void main(String[] args) throws Exception {
        shuffle("swap", SWAP, "JII", "JII");
        shuffle("pop2", POP2, "III", "I");
        shuffle("dup_x1", DUP_X1, "II", "III");
        for (String under : new String[] {"II", "J"}) {
            shuffle("dup_x2", DUP_X2, under + "I", "I" + under + "I");
            shuffle("dup2", DUP2, under, under + under);
            shuffle("dup2_x1", DUP2_X1, "I" + under, under + "I" + under);
            for (String top : new String[] {"II", "J"}) shuffle("dup2_x2", DUP2_X2, under + top, top + under + top);
        }
        run("wide", 100_000, OddBytecode::wide);
        run("irreducible", 8000, OddBytecode::irreducible);
        run("operands under a loop", 3, OddBytecode::operandsUnderLoop);
        monitors("+this +text -this -text");
        monitors("+this +text +this -text -this -this");
        monitors("rarely -this");
        monitors("+this -this rarely -this");
        monitors("rarely +this");
        run("dynamic constants", 60_000, OddBytecode::constants);
        System.out.println("bootstrap calls " + bootstraps);
    }
}
