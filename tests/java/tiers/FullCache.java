// Twice as much code as the cache holds: old code makes way, and a method that gets warm last is still compiled.
// jars: asm
// needs: libasm-java
// modes: default
// stock: no
// flags: -Xbatch -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=2m -XX:+PrintCompilation -XX:CompileCommand=compileonly,Bulk*::*
// stdout: the code cache is full
// stdout: Bulk0::apply .*made not entrant
// stdout: Bulk199::apply \(\d+ bytes\)\n
// never: Bulk199::apply.*SKIPPED(?![\s\S]*Bulk199)
import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

public class FullCache {
    static final int STEPS = 2000;

    static IntFunction<?> define(Forge forge, int number) throws ReflectiveOperationException {
        String name = "Bulk" + number;
        Forge.method(forge.add(ACC_PUBLIC, name, Forge.OBJECT, "java/util/function/IntFunction"), ACC_PUBLIC, "apply", "(I)Ljava/lang/Object;", code -> {
            code.visitVarInsn(ILOAD, 1);
            for (int step = 0; step < STEPS; step++) {
                code.visitIntInsn(SIPUSH, 1001 + 2 * step);
                code.visitInsn(IMUL);
                code.visitIntInsn(SIPUSH, 1000 + number);
                code.visitInsn(IXOR);
            }
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
        });
        return (IntFunction<?>) forge.loadClass(name).getConstructor().newInstance();
    }

    static void check(IntFunction<?> method, int number) {
        int expected = 7;
        for (int step = 0; step < STEPS; step++) expected = expected * (1001 + 2 * step) ^ 1000 + number;
        for (int call = 0; call < 500; call++)
            if (!method.apply(7).equals(expected)) throw new AssertionError(number);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Forge forge = new Forge("bulk", null);
        List<IntFunction<?>> methods = new ArrayList<>();
        for (int number = 0; number < 200; number++) {
            methods.add(define(forge, number));
            check(methods.get(number), number);
        }
        check(methods.get(0), 0);
    }
}
