// A class lives exactly as long as something can still reach it, and what dies gives its metadata back.
// jars: asm
// needs: libasm-java
// flags: -XX:MaxMetaspaceSize=24m
// slow: stressed
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import org.objectweb.asm.ClassWriter;

public class Unloading {
    static Object held;

    static boolean survives(Reference<?> reference) {
        System.gc();
        System.gc();
        return reference.get() != null;
    }

    static void showHeldThenDropped(String what, Reference<?> reference) {
        boolean whileHeld = survives(reference);
        held = null;
        System.out.println(what + ": " + whileHeld + ", then " + survives(reference));
    }

    static Forge owner() {
        Forge forge = new Forge("owner", null);
        forge.add(ACC_PUBLIC, "Value", Forge.OBJECT, "java/io/Serializable");
        return forge;
    }

    static Reference<?> heldByEmptyArray() throws Exception {
        Forge forge = owner();
        held = Array.newInstance(forge.loadClass("Value"), 0, 0);
        return new WeakReference<>(forge);
    }

    static Reference<?> heldByInitiatingLoader() throws Exception {
        Forge forge = owner(), borrower = new Forge("borrower", null);
        borrower.borrowed.put("Value", forge);
        Class.forName("Value", false, borrower);
        borrower.borrowed.clear();
        held = borrower;
        return new WeakReference<>(forge);
    }

    static byte[] classFile(String name, String parent, int padding) {
        ClassWriter type = new Forge("unused", null).add(ACC_PUBLIC, name, parent);
        type.newUTF8("x".repeat(padding));
        return type.toByteArray();
    }

    static Reference<?> hiddenClass(MethodHandles.Lookup.ClassOption... options) throws Exception {
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(classFile("Ghost", Forge.OBJECT, 1), true, options).lookupClass();
        held = Array.newInstance(hidden, 0);
        return new WeakReference<>(hidden);
    }

    /** Leaves `library` constrained to a class that only a dead loader had loaded. */
    static void constrain(Forge library) throws Exception {
        Forge client = new Forge("client", library);
        client.add(ACC_PUBLIC, "Value", Forge.OBJECT);
        client.runnable("Use", code -> code.visitFieldInsn(GETSTATIC, "Lib", "value", "LValue;")).run();
        client.loadClass("Value");
    }

    static void constraintDies() throws Exception {
        Forge library = owner();
        library.add(ACC_PUBLIC, "Lib", Forge.OBJECT).visitField(ACC_PUBLIC | ACC_STATIC, "value", "LValue;", null, null);
        constrain(library);
        System.gc();
        System.out.println("free of the dead loader's constraint: " + library.loadClass("Value"));
    }

    /** Each of these needs three times the limit if it leaks. */
    static void churn() throws Exception {
        byte[] good = classFile("Ghost", Forge.OBJECT, 60_000), bad = classFile("Refused", "java/lang/String", 60_000);
        int refused = 0;
        for (int i = 0; i < 1200; i++) {
            MethodHandles.lookup().defineHiddenClass(good, true);
            try {
                MethodHandles.lookup().defineClass(bad);
            } catch (IncompatibleClassChangeError expected) {
                refused++;
            }
        }
        System.out.println("refused " + refused);
    }

    public static void main(String[] args) throws Exception {
        showHeldThenDropped("empty array", heldByEmptyArray());
        showHeldThenDropped("initiating loader", heldByInitiatingLoader());
        showHeldThenDropped("hidden class", hiddenClass());
        showHeldThenDropped("nestmate", hiddenClass(MethodHandles.Lookup.ClassOption.NESTMATE));
        showHeldThenDropped("strong hidden class", hiddenClass(MethodHandles.Lookup.ClassOption.STRONG));
        constraintDies();
        churn();
    }
}
