// Loaders that disagree on a class cannot pass it between them, whichever of them loads it first (JVMS 5.3.4).
// jars: asm
// needs: libasm-java
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

public class Constraints {
    static final String TAKES_VALUE = "(I[Lp/Value;)V";

    static Forge library() {
        Forge library = new Forge("library", null);
        library.add(ACC_PUBLIC, "p/Value", Forge.OBJECT);
        ClassWriter lib = library.add(ACC_PUBLIC, "Lib", Forge.OBJECT);
        lib.visitField(ACC_PUBLIC | ACC_STATIC, "value", "Lp/Value;", null, null);
        Forge.method(lib, ACC_PUBLIC, "take", TAKES_VALUE, code -> {});
        Forge.method(library.add(Forge.INTERFACE, "Face", Forge.OBJECT), ACC_PUBLIC | ACC_ABSTRACT, "take", TAKES_VALUE, null);
        return library;
    }

    static Forge client(String name, Forge library) {
        Forge client = new Forge(name, library);
        client.add(ACC_PUBLIC, "p/Value", Forge.OBJECT);
        Forge.method(client.add(ACC_PUBLIC, "Overrider", "Lib"), ACC_PUBLIC, "take", TAKES_VALUE, code -> {});
        Forge.method(client.add(ACC_PUBLIC, "Implementor", Forge.OBJECT, "Face"), ACC_PUBLIC, "take", TAKES_VALUE, code -> {});
        return client;
    }

    interface Step {
        void run() throws Exception;
    }

    static void show(String what, Step... steps) throws Exception {
        for (int i = 0; i < steps.length; i++) {
            try {
                steps[i].run();
            } catch (LinkageError error) {
                System.out.println(what + ", step " + i + ": " + Forge.describe(error));
            }
        }
    }

    static void inEachOrder(String what, Consumer<MethodVisitor> code) throws Exception {
        for (int first = 0; first < 3; first++) {
            Forge library = library(), client = client("client", library);
            Step[] steps = {() -> library.loadClass("p.Value"), () -> client.loadClass("p.Value"), client.runnable("Use", code)::run};
            show(what, steps[first], steps[(first + 1) % 3], steps[(first + 2) % 3]);
        }
    }

    static void read(MethodVisitor code) {
        code.visitFieldInsn(GETSTATIC, "Lib", "value", "Lp/Value;");
    }

    /** Every redeployment of an application has classes of the same names. */
    static void publicLookupBindsNoLoader() throws Exception {
        Forge[] libraries = {library(), library()};
        for (Forge library : libraries) {
            Class<?> lib = library.loadClass("Lib"), value = library.loadClass("p.Value");
            MethodType type = MethodType.methodType(void.class, int.class, value.arrayType());
            System.out.println(MethodHandles.publicLookup().findVirtual(lib, "take", type));
            System.out.println(MethodHandles.publicLookup().findStaticGetter(lib, "value", value));
        }
    }

    static void fieldHandleBindsItsLoader() throws Exception {
        Forge library = library(), client = client("client", library);
        Forge.method(client.add(ACC_PUBLIC, "Door", Forge.OBJECT), ACC_PUBLIC | ACC_STATIC, "open", "()Ljava/lang/Object;",
                code -> code.visitMethodInsn(INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup",
                        "()Ljava/lang/invoke/MethodHandles$Lookup;", false));
        var lookup = (MethodHandles.Lookup) client.loadClass("Door").getMethod("open").invoke(null);
        library.loadClass("p.Value");
        try {
            System.out.println(lookup.findStaticSetter(library.loadClass("Lib"), "value", client.loadClass("p.Value")));
        } catch (IllegalAccessException refused) {
            System.out.println(Forge.describe(refused));
        }
    }

    public static void main(String[] args) throws Exception {
        inEachOrder("field", Constraints::read);
        inEachOrder("method", code -> {
            Forge.create(code, "Lib");
            code.visitInsn(ICONST_0);
            code.visitInsn(ACONST_NULL);
            code.visitMethodInsn(INVOKEVIRTUAL, "Lib", "take", TAKES_VALUE, false);
        });
        inEachOrder("override", code -> Forge.create(code, "Overrider"));
        inEachOrder("implementation", code -> Forge.create(code, "Implementor"));

        Forge library = library(), left = client("left", library), right = client("right", library);
        show("transitive", left.runnable("Use", Constraints::read)::run, right.runnable("Use", Constraints::read)::run,
                () -> left.loadClass("p.Value"), () -> right.loadClass("p.Value"));

        publicLookupBindsNoLoader();
        fieldHandleBindsItsLoader();
    }
}
