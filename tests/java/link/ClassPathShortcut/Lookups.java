import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Loads the named classes, and prints all that their definition decided. */
public class Lookups implements ClassFileTransformer {
    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Lookups());
    }

    public static void main(String[] names) throws Exception {
        List<ProtectionDomain> domains = new ArrayList<>();
        for (String name : names) {
            try {
                Class<?> found = Lookups.class.getClassLoader().loadClass(name);
                ProtectionDomain domain = found.getProtectionDomain();
                if (!domains.contains(domain)) domains.add(domain);
                System.out.println(found + " says " + found.getField("LABEL").get(null) + ", from "
                        + Path.of(domain.getCodeSource().getLocation().toURI()).getFileName() + ", domain "
                        + domains.indexOf(domain) + ", sealed " + found.getPackage().isSealed() + ", signers "
                        + Arrays.toString(found.getSigners()));
            } catch (ClassNotFoundException | LinkageError | SecurityException error) {
                for (Throwable cause = error; cause != null; cause = cause.getCause()) {
                    System.out.println(name + ": " + cause.getClass());
                    for (StackTraceElement frame : cause.getStackTrace()) System.out.println("    " + frame);
                }
            }
        }
    }
}
