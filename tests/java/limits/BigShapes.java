// Catches counters and offsets narrower than the class file format allows, and compilers that choke on size:
// a method of 65,535 bytes, huge switches, 255 argument slots, 255 dimensions and 300 superclasses.
// jars: asm
// needs: libasm-java
// timeout: 300
// modes: default
// slow: interpreted
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

public class BigShapes {
    static final String OBJECT = "java/lang/Object", MIXED = "(" + "IJFD".repeat(42) + "III)J";

    static void method(ClassWriter type, int access, String name, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor m = type.visitMethod(access, name, descriptor, null, null);
        body.accept(m);
        m.visitMaxs(0, 0);
    }

    /** A class whose applyAsInt has the given body. */
    static ClassWriter operator(String name, String parent, Consumer<MethodVisitor> body) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        type.visit(V17, ACC_PUBLIC, name, null, parent, new String[] {"java/util/function/IntUnaryOperator"});
        method(type, ACC_PUBLIC, "<init>", "()V", m -> {
            m.visitVarInsn(ALOAD, 0);
            m.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            m.visitInsn(RETURN);
        });
        method(type, ACC_PUBLIC, "applyAsInt", "(I)I", body.andThen(m -> m.visitInsn(IRETURN)));
        return type;
    }

    static Class<?> define(ClassWriter type) throws Exception {
        return MethodHandles.lookup().defineClass(type.toByteArray());
    }

    static void run(Class<?> type, int calls) throws Exception {
        IntUnaryOperator operator = (IntUnaryOperator) type.getConstructor().newInstance();
        int checksum = 0;
        for (int i = 0; i < calls; i++) checksum = checksum * 31 + operator.applyAsInt(i - 100);
        System.out.println(type.getName() + " " + checksum);
    }

    static void longestMethod(MethodVisitor m) {
        m.visitVarInsn(ILOAD, 1);
        for (int i = 0; i < 16_383; i++) {
            m.visitIntInsn(SIPUSH, i * 2 + 1);
            m.visitInsn(i % 3 == 0 ? IMUL : i % 3 == 1 ? IADD : IXOR);
        }
        m.visitInsn(INEG);
    }

    static void hugeSwitch(MethodVisitor m, int cases, int stride) {
        Label other = new Label();
        Label[] labels = IntStream.range(0, cases).mapToObj(i -> new Label()).toArray(Label[]::new);
        m.visitVarInsn(ILOAD, 1);
        m.visitIntInsn(SIPUSH, 0x3fff);
        m.visitInsn(IAND);
        if (stride == 1) m.visitTableSwitchInsn(0, cases - 1, other, labels);
        else m.visitLookupSwitchInsn(other, IntStream.range(0, cases).map(i -> i * stride).toArray(), labels);
        for (int i = 0; i < cases; i++) {
            m.visitLabel(labels[i]);
            m.visitIntInsn(SIPUSH, i * i % 30_011);
            m.visitInsn(IRETURN);
        }
        m.visitLabel(other);
        m.visitInsn(ICONST_M1);
    }

    static void manyArguments() throws Exception {
        int[] loads = {ILOAD, LLOAD, FLOAD, DLOAD}, widen = {I2L, NOP, F2L, D2L}, narrow = {NOP, I2L, I2F, I2D};
        int[] kinds = IntStream.range(0, 171).map(i -> i < 168 ? i % 4 : 0).toArray();
        ClassWriter writer = operator("ManyArguments", OBJECT, m -> {
            for (int kind : kinds) {
                m.visitIincInsn(1, 7);
                m.visitVarInsn(ILOAD, 1);
                m.visitInsn(narrow[kind]);
            }
            m.visitMethodInsn(INVOKESTATIC, "ManyArguments", "mix", MIXED, false);
            m.visitInsn(L2I);
        });
        method(writer, ACC_PUBLIC | ACC_STATIC, "mix", MIXED, m -> {
            m.visitInsn(LCONST_0);
            for (int i = 0, slot = 0; i < kinds.length; slot += 1 + kinds[i++] % 2) {
                m.visitLdcInsn(31L);
                m.visitInsn(LMUL);
                m.visitVarInsn(loads[kinds[i]], slot);
                m.visitInsn(widen[kinds[i]]);
                m.visitInsn(LADD);
            }
            m.visitInsn(LRETURN);
        });
        Class<?> type = define(writer);
        run(type, 100_000);
        Method mix = Arrays.stream(type.getMethods()).filter(m -> m.getName().equals("mix")).findAny().get();
        System.out.println("reflectively " + mix.invoke(null, IntStream.range(0, 171).boxed().toArray()));
    }

    static void manyDimensions() throws Exception {
        run(define(operator("ManyDimensions", OBJECT, m -> {
            for (int i = 0; i < 255; i++) m.visitInsn(i == 254 ? ICONST_5 : ICONST_1);
            m.visitMultiANewArrayInsn("[".repeat(255) + "I", 255);
            for (int i = 0; i < 254; i++) {
                m.visitInsn(ICONST_0);
                m.visitInsn(AALOAD);
            }
            m.visitInsn(ARRAYLENGTH);
        })), 5000);
        Class<?> deepest = Array.newInstance(String.class, new int[255]).getClass();
        try {
            System.out.println(Array.newInstance(deepest, 1).getClass().getName().length());
        } catch (IllegalArgumentException e) {
            System.out.println("no 256th dimension for a name of " + deepest.getName().length());
        }
    }

    static void deepHierarchy() throws Exception {
        Class<?>[] levels = new Class<?>[300];
        for (int i = 0; i < levels.length; i++) {
            String parent = i == 0 ? OBJECT : "Level" + (i - 1);
            levels[i] = define(operator("Level" + i, parent, m -> {
                m.visitIincInsn(1, parent.length());
                m.visitVarInsn(ALOAD, 0);
                m.visitVarInsn(ILOAD, 1);
                if (parent != OBJECT) m.visitMethodInsn(INVOKESPECIAL, parent, "applyAsInt", "(I)I", false);
            }));
            levels[i].getConstructor().newInstance();
        }
        run(levels[299], 20_000);
        int related = 0;
        for (Class<?> a : levels) {
            for (Class<?> b : levels) {
                if (a.isAssignableFrom(b) && a.arrayType().isAssignableFrom(b.arrayType())) related++;
            }
        }
        System.out.println("subtype pairs " + related);
    }

    public static void main(String[] args) throws Exception {
        run(define(operator("LongestMethod", OBJECT, BigShapes::longestMethod)), 3000);
        run(define(operator("TableSwitch", OBJECT, m -> hugeSwitch(m, 8000, 1))), 300_000);
        run(define(operator("LookupSwitch", OBJECT, m -> hugeSwitch(m, 5000, 3))), 300_000);
        run(define(operator("CompilableSwitch", OBJECT, m -> hugeSwitch(m, 900, 1))), 2_000_000);
        manyArguments();
        manyDimensions();
        deepHierarchy();
    }
}
