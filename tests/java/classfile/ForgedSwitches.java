// The switch sites that javac does not write, and every restart index, give what the bootstrap methods give.
// releases: 21 25
// modes: default
// needs: libasm-java
// jars: asm
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.objectweb.asm.*;

public class ForgedSwitches {
    enum Suit { CLUBS, HEARTS { }, SPADES }

    static final String PREFIX = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static final Handle INVOKE = new Handle(Opcodes.H_INVOKESTATIC, "java/lang/invoke/ConstantBootstraps", "invoke",
            PREFIX + "Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;)Ljava/lang/Object;", false);
    static final Object[] SELECTORS = {null, Suit.CLUBS, Suit.HEARTS, Suit.SPADES, Thread.State.NEW, "CLUBS", 'a', 97, 97L, 97.5};

    static ConstantDynamic constant(String type, String name) {
        String classDesc = "Ljava/lang/constant/ClassDesc;", enumDesc = "Ljava/lang/Enum$EnumDesc;";
        return new ConstantDynamic("invoke", enumDesc, INVOKE,
                new Handle(Opcodes.H_INVOKESTATIC, "java/lang/Enum$EnumDesc", "of", "(" + classDesc + "Ljava/lang/String;)" + enumDesc, false),
                new ConstantDynamic("invoke", classDesc, INVOKE,
                        new Handle(Opcodes.H_INVOKESTATIC, "java/lang/constant/ClassDesc", "of", "(Ljava/lang/String;)" + classDesc, true), type),
                name);
    }

    static void show(String bootstrap, Class<?> selector, Object... labels) throws Exception {
        String descriptor = "(" + selector.descriptorString() + "I)I";
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V17, 0, "Forged", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, "choose", descriptor, null, null);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitVarInsn(Opcodes.ILOAD, 1);
        code.visitInvokeDynamicInsn("any", descriptor, new Handle(Opcodes.H_INVOKESTATIC, "java/lang/runtime/SwitchBootstraps",
                bootstrap, PREFIX + "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;", false), labels);
        code.visitInsn(Opcodes.IRETURN);
        code.visitMaxs(0, 0);
        Method choose = MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass().getDeclaredMethods()[0];

        System.out.println(bootstrap + " of " + selector + " with " + labels.length);
        for (Object value : SELECTORS) {
            if (value != null && !selector.isInstance(value)) continue;
            StringBuilder line = new StringBuilder("  " + value + ":");
            for (int restart = -1; restart <= labels.length + 1; restart++) {
                try {
                    line.append(" ").append(choose.invoke(null, value, restart));
                } catch (InvocationTargetException e) {
                    line.append(" ").append(e.getCause() instanceof IndexOutOfBoundsException ? e.getCause() : e.getCause().getClass());
                }
            }
            System.out.println(line);
        }
    }

    public static void main(String[] args) throws Exception {
        Type suit = Type.getType(Suit.class);
        String name = Suit.class.getName();
        show("typeSwitch", Object.class);
        show("typeSwitch", Object.class, 97, "CLUBS", suit, suit, 97, Type.getType(Object.class));
        show("typeSwitch", Object.class, constant(name, "GONE"), constant(name, "HEARTS"), constant("java.lang.Thread$State", "NEW"));
        show("typeSwitch", Object.class, constant("no.Such", "CLUBS"), constant("java.lang.String", "CLUBS"), suit);
        show("typeSwitch", Object.class, 97L);
        show("typeSwitch", Comparable.class, "CLUBS", Type.getType(Comparable.class));
        show("enumSwitch", Suit.class);
        show("enumSwitch", Suit.class, "SPADES", "GONE", "HEARTS", "SPADES");
        show("enumSwitch", Suit.class, "HEARTS", suit, "CLUBS");
        show("enumSwitch", Suit.class, Type.getType(Object.class));
        show("enumSwitch", Suit.class, "");
        show("enumSwitch", Object.class, "CLUBS");
    }
}
