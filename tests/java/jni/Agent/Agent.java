import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.jar.JarFile;

public class Agent {
    public static class Early {}
    public static class Late {}
    public static class Extra {}
    public static class Target { public static String word() { return "before"; } }

    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) throws Exception {
        System.out.println("premain " + options);
        instrumentation = given;
        given.appendToBootstrapClassLoaderSearch(new JarFile("Late.jar"));
        given.appendToSystemClassLoaderSearch(new JarFile("Extra.jar"));
        given.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old,
                                    ProtectionDomain domain, byte[] bytes) {
                if (name.equals("java/sql/Date") || name.equals("java/util/Stack"))
                    System.out.println(name.concat(" in ").concat(module.getName()));
                if (!name.equals("Agent$Target")) return null;
                return new String(bytes, StandardCharsets.ISO_8859_1).replace("before", "after!")
                        .getBytes(StandardCharsets.ISO_8859_1);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Target.word());
        for (String name : new String[] {"Agent$Early", "Agent$Late", "Agent$Extra", "java.sql.Date", "java.util.Stack"})
            System.out.println(name + " is a boot class: " + (Class.forName(name).getClassLoader() == null));
        System.out.println(Arrays.asList(instrumentation.getAllLoadedClasses()).contains(Target.class));
        System.out.println(Arrays.asList(instrumentation.getAllLoadedClasses()).contains(int.class));
        ClassLoader loader = Agent.class.getClassLoader();
        System.out.println(Arrays.asList(instrumentation.getInitiatedClasses(loader)).contains(Target.class));
        System.out.println(instrumentation.getObjectSize(new long[100]));
        System.out.println(instrumentation.isModifiableClass(int[].class));
    }
}
