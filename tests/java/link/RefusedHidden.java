// A hidden class is checked against its supertypes like any other, whether a program or a lambda asks for it.
// jars: asm
// needs: libasm-java
// modes: default
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Callable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

public class RefusedHidden {
    public sealed interface Closed permits Only {}

    record Only() implements Closed {}

    static void show(Callable<?> attempt) {
        try {
            System.out.println("accepted " + (attempt.call() != null));
        } catch (Throwable error) {
            System.out.println(error.toString().replaceAll("\\$\\$Lambda\\$\\d+|([/+]0x| @)\\p{XDigit}+", ""));
        }
    }

    static Object define(String parent, String... interfaces) throws Exception {
        ClassWriter type = new ClassWriter(0);
        type.visit(V17, ACC_PUBLIC, "Hidden", null, parent, interfaces);
        return MethodHandles.lookup().defineHiddenClass(type.toByteArray(), true);
    }

    static Object lambda(String interfaceName, String method) throws Exception {
        Handle factory = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
                MethodType.methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class,
                        MethodType.class, MethodHandle.class, MethodType.class).descriptorString(), false);
        Type plain = Type.getType("()V");
        new Forge("lambdas", RefusedHidden.class.getClassLoader()).runnable("Client",
                code -> code.visitInvokeDynamicInsn(method, "()L" + interfaceName + ";", factory, plain,
                        new Handle(H_INVOKESTATIC, "java/lang/Thread", "yield", "()V", false), plain)).run();
        return method;
    }

    public static void main(String[] args) {
        show(() -> define("java/lang/String"));
        show(() -> define("java/lang/Runnable"));
        show(() -> define(Forge.OBJECT, "RefusedHidden$Closed"));
        show(() -> lambda("java/lang/Runnable", "run"));
        show(() -> lambda("java/lang/Runnable", "notify"));
        show(() -> lambda("RefusedHidden$Closed", "run"));
    }
}
