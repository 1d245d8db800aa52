// Seeded random methods that javac would never write: deep operand stacks that live across stores, shuffles,
// branches, loops, calls and collections. The stock JVM says what they compute. Each method is warmed on few
// inputs and then given others, so that compiled code deoptimizes in the middle of those stacks.
// jars: asm
// needs: libasm-java
// modes: interpreted quick stressed
// slow: compiled
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

public class RandomBytecode {
    static final String SELF = "RandomBytecode";
    static final Type I = Type.INT_TYPE, J = Type.LONG_TYPE, F = Type.FLOAT_TYPE, D = Type.DOUBLE_TYPE;
    static final Type L = Type.getObjectType(SELF);
    static final List<Type> TYPES = List.of(I, J, F, D, L);
    static final int LOCALS_PER_TYPE = 2, FIRST_LOCAL = 2, FIRST_COUNTER = 30;

    int i;
    long j;
    float f;
    double d;
    RandomBytecode l = this;
    static int[] arrayI = new int[4];
    static long[] arrayJ = new long[4];
    static float[] arrayF = new float[4];
    static double[] arrayD = new double[4];
    static RandomBytecode[] arrayL = {box(1), box(2), box(3), box(4)};
    static long sum;

    static RandomBytecode box(int value) {
        RandomBytecode box = new RandomBytecode();
        box.i = value;
        return box;
    }

    static void mix(long value) { sum = sum * 31 + value; }
    static void mix(int value) { mix((long) value); }
    static void mix(float value) { mix(Float.floatToIntBits(value)); }
    static void mix(double value) { mix(Double.doubleToLongBits(value)); }
    static void mix(RandomBytecode value) { mix(value.i); }

    static long many(int a, long b, RandomBytecode c, double d, float e, int f) {
        return box(a).i + b + c.i + (long) d + (long) e + f;
    }

    static class Generator {
        final Random random;
        final MethodVisitor code;
        final List<Type> stack = new ArrayList<>();
        int floor; // entries below this belong to an enclosing block
        int nesting;

        Generator(long seed, MethodVisitor code) {
            this.random = new Random(seed);
            this.code = code;
        }

        int pick(int... choices) { return choices[random.nextInt(choices.length)]; }
        Type anyType() { return TYPES.get(random.nextInt(TYPES.size())); }
        Type anyNumber() { return TYPES.get(random.nextInt(4)); }
        int available() { return stack.size() - floor; }
        Type peek(int depth) { return stack.get(stack.size() - 1 - depth); }
        Type pop() { return stack.remove(stack.size() - 1); }
        static String letter(Type type) { return type.getDescriptor().substring(0, 1); }
        static int local(Type type, int n) { return FIRST_LOCAL + (TYPES.indexOf(type) * LOCALS_PER_TYPE + n) * 2; }
        int anyLocal(Type type) { return local(type, random.nextInt(LOCALS_PER_TYPE)); }

        void call(String name, Type result, Type... parameters) {
            code.visitMethodInsn(INVOKESTATIC, SELF, name, Type.getMethodDescriptor(result, parameters), false);
        }

        void constant(Type type) {
            int small = pick(0, 1, -1, 2, 7, 33, 1000, Integer.MIN_VALUE, Integer.MAX_VALUE);
            double real = random.nextInt(12) == 0 ? Double.NaN : small / 2.0;
            if (type == J) code.visitLdcInsn(random.nextBoolean() ? (long) small : random.nextLong());
            else if (type == F) code.visitLdcInsn((float) real);
            else if (type == D) code.visitLdcInsn(real);
            else code.visitLdcInsn(small);
            if (type == L) call("box", L, I);
        }

        void push(Type type) {
            if (random.nextInt(3) == 0) constant(type);
            else code.visitVarInsn(type.getOpcode(ILOAD), anyLocal(type));
            stack.add(type);
        }

        // Leaves a value of the type on top, if possible the one that is there.
        void have(Type type) {
            if (available() == 0 || peek(0) != type) push(type);
        }

        void consume() {
            Type type = pop();
            switch (random.nextInt(4)) {
                case 0 -> call("mix", Type.VOID_TYPE, type);
                case 1 -> code.visitInsn(type.getSize() == 2 ? POP2 : POP);
                default -> code.visitVarInsn(type.getOpcode(ISTORE), anyLocal(type));
            }
        }

        // How many entries from `depth` down make up exactly `slots`, or -1.
        int entries(int depth, int slots) {
            int count = 0;
            while (slots > 0 && depth + count < available()) slots -= peek(depth + count++).getSize();
            return slots == 0 ? count : -1;
        }

        void shuffle() {
            int width = pick(1, 2), skipped = pick(0, 1, 2);
            int copied = entries(0, width), below = copied < 0 ? -1 : entries(copied, skipped);
            if (below < 0) return;
            List<Type> top = new ArrayList<>(stack.subList(stack.size() - copied, stack.size()));
            stack.addAll(stack.size() - copied - below, top);
            boolean swaps = width == 1 && skipped == 1 && random.nextBoolean();
            if (swaps) pop();
            code.visitInsn(swaps ? SWAP : (width == 1 ? DUP : DUP2) + skipped);
        }

        void arithmetic() {
            Type type = available() > 0 && peek(0) != L ? peek(0) : anyNumber();
            have(type);
            boolean isInteger = type == I || type == J;
            int opcode = isInteger ? pick(IADD, ISUB, IMUL, IAND, IOR, IXOR, ISHL, ISHR, IUSHR, INEG)
                                   : pick(IADD, ISUB, IMUL, IDIV, IREM, INEG);
            boolean shifts = opcode >= ISHL && opcode <= IUSHR;
            if (opcode != INEG) {
                if (shifts || available() < 2 || peek(1) != type) push(shifts ? I : type);
                pop();
            }
            code.visitInsn(type.getOpcode(opcode));
        }

        void convert() {
            int from = random.nextInt(4), choice = random.nextInt(3);
            have(TYPES.get(from));
            pop();
            boolean narrows = from == 0 && random.nextBoolean();
            code.visitInsn(narrows ? I2B + choice : I2L + from * 3 + choice);
            stack.add(narrows ? I : TYPES.get(choice < from ? choice : choice + 1));
        }

        void field() {
            Type type = anyType();
            boolean stores = random.nextBoolean();
            have(L);
            if (random.nextBoolean()) code.visitTypeInsn(CHECKCAST, SELF);
            if (stores) push(type);
            code.visitFieldInsn(stores ? PUTFIELD : GETFIELD, SELF, letter(type).toLowerCase(), type.getDescriptor());
            pop();
            if (stores) pop();
            else stack.add(type);
        }

        void element() {
            Type type = anyType();
            code.visitFieldInsn(GETSTATIC, SELF, "array" + letter(type), "[" + type.getDescriptor());
            if (random.nextBoolean()) {
                code.visitInsn(ICONST_0 + random.nextInt(4));
            } else {
                code.visitVarInsn(ILOAD, anyLocal(I));
                code.visitInsn(ICONST_3);
                code.visitInsn(IAND);
            }
            boolean stores = random.nextBoolean();
            if (stores) push(type);
            code.visitInsn(type.getOpcode(stores ? IASTORE : IALOAD));
            if (stores) pop();
            else stack.add(type);
        }

        void callWithMany() {
            Type[] parameters = {I, J, L, D, F, I};
            have(I);
            for (int n = 1; n < parameters.length; n++) push(parameters[n]);
            for (int n = 0; n < parameters.length; n++) pop();
            call("many", J, parameters);
            stack.add(J);
        }

        void jumpIf(Label target) {
            Type type = anyType();
            have(type);
            push(type);
            pop();
            pop();
            if (type == J) code.visitInsn(LCMP);
            if (type == F || type == D) code.visitInsn((type == F ? FCMPL : DCMPL) + random.nextInt(2));
            int first = type == I ? IF_ICMPEQ : IFEQ;
            code.visitJumpInsn(type == L ? pick(IF_ACMPEQ, IF_ACMPNE) : first + random.nextInt(6), target);
        }

        // Leaves the stack as it found it.
        void block(int steps) {
            int outer = floor;
            floor = stack.size();
            nesting++;
            for (int n = 0; n < steps; n++) step();
            while (available() > 0) consume();
            nesting--;
            floor = outer;
        }

        void choice() {
            Label other = new Label(), end = new Label();
            Type type = anyType();
            jumpIf(other);
            block(4);
            push(type);
            code.visitJumpInsn(GOTO, end);
            pop();
            code.visitLabel(other);
            block(4);
            push(type);
            code.visitLabel(end);
        }

        // The test comes last and is jumped to first, so the body is reached only from behind.
        void loop() {
            Label body = new Label(), test = new Label();
            int counter = FIRST_COUNTER + nesting;
            code.visitInsn(ICONST_3);
            code.visitVarInsn(ISTORE, counter);
            if (random.nextBoolean()) code.visitJumpInsn(GOTO, test);
            code.visitLabel(body);
            block(5);
            code.visitLabel(test);
            code.visitIincInsn(counter, -1);
            code.visitVarInsn(ILOAD, counter);
            code.visitJumpInsn(IFGT, body);
        }

        void select() {
            Label[] cases = {new Label(), new Label(), new Label()};
            Label end = new Label();
            have(I);
            pop();
            if (random.nextBoolean()) code.visitTableSwitchInsn(-1, 1, end, cases);
            else code.visitLookupSwitchInsn(end, new int[] {Integer.MIN_VALUE, 1, 33}, cases);
            for (Label label : cases) {
                code.visitLabel(label);
                block(2);
            }
            code.visitLabel(end);
        }

        // The stack is empty. The handler sees every store that came before the division.
        void guardedDivision() {
            Label start = new Label(), handler = new Label(), end = new Label();
            Type type = random.nextBoolean() ? I : J;
            code.visitTryCatchBlock(start, handler, handler, "java/lang/ArithmeticException");
            code.visitLabel(start);
            block(4);
            push(type);
            push(type);
            code.visitInsn(type.getOpcode(pick(IDIV, IREM)));
            pop();
            consume();
            code.visitJumpInsn(GOTO, end);
            code.visitLabel(handler);
            code.visitInsn(POP);
            code.visitLabel(end);
        }

        void step() {
            switch (random.nextInt(nesting < 3 ? 20 : 16)) {
                case 0, 1, 2 -> push(anyType());
                case 3, 4, 5 -> { if (available() > 0) consume(); }
                case 6, 7, 8 -> shuffle();
                case 9, 10 -> arithmetic();
                case 11 -> convert();
                case 12 -> field();
                case 13 -> element();
                case 14 -> code.visitIincInsn(anyLocal(I), pick(1, -1, 300));
                case 15 -> callWithMany();
                case 16, 17 -> choice();
                case 18 -> loop();
                default -> select();
            }
        }

        void method() {
            for (Type type : TYPES)
                for (int n = 0; n < LOCALS_PER_TYPE; n++) {
                    code.visitVarInsn(ILOAD, 1);
                    code.visitIntInsn(BIPUSH, n * random.nextInt(5));
                    code.visitInsn(ISUB);
                    if (type == L) call("box", L, I);
                    else if (type != I) code.visitInsn(I2L + TYPES.indexOf(type) - 1);
                    code.visitVarInsn(type.getOpcode(ISTORE), local(type, n));
                }
            block(25);
            guardedDivision();
            block(25);
            for (Type type : TYPES) {
                code.visitVarInsn(type.getOpcode(ILOAD), anyLocal(type));
                call("mix", Type.VOID_TYPE, type);
            }
            code.visitFieldInsn(GETSTATIC, SELF, "sum", "J");
            code.visitInsn(LRETURN);
            code.visitMaxs(0, 0);
        }
    }

    static IntToLongFunction generate(int seed) throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, ACC_PUBLIC, "Random" + seed, null, "java/lang/Object",
                     new String[] {"java/util/function/IntToLongFunction"});
        MethodVisitor constructor = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        constructor.visitVarInsn(ALOAD, 0);
        constructor.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        constructor.visitInsn(RETURN);
        constructor.visitMaxs(0, 0);
        new Generator(seed, writer.visitMethod(ACC_PUBLIC, "applyAsLong", "(I)J", null, null)).method();
        Class<?> generated = MethodHandles.lookup().defineClass(writer.toByteArray());
        return (IntToLongFunction) generated.getConstructor().newInstance();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        int methods = args.length > 0 ? Integer.parseInt(args[0]) : 40;
        for (int seed = 0; seed < methods; seed++) {
            IntToLongFunction method = generate(seed);
            for (int round = 0; round < 400; round++) method.applyAsLong(2);
            for (int input = -3; input < 8; input++) method.applyAsLong(input);
            System.out.println(seed + " " + sum);
        }
    }
}
