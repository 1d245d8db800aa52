// Links every class of the given modules, or jars, and prints those that fail with the kind of error.
// The argument "image" stands for every module; -Xverify:all makes both VMs check the JDK's own classes too.
// modes: default
// flags: -Xverify:all
// args: java.logging
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

public class LinkAll {
    /** The last jar's classes stay until the exit, for -XX:CompileAllIn. */
    static URLClassLoader loader;
    static void link(String title, Stream<String> files, ClassLoader loader) {
        int linked = 0;
        for (String file : files.filter(name -> name.endsWith(".class")).sorted().toList()) {
            try {
                Class.forName(file.substring(0, file.length() - 6).replace('/', '.'), false, loader).getFields();
                linked++;
            } catch (LinkageError | ClassNotFoundException | SecurityException e) {
                System.out.println(file + ": " + e.getClass().getSimpleName());
            }
        }
        System.out.println(title + ": " + linked + " linked");
    }

    static void linkModule(String name) throws Exception {
        ResolvedModule module = ModuleLayer.boot().configuration().findModule(name).orElseThrow();
        try (ModuleReader reader = module.reference().open()) {
            link(name, reader.list().filter(file -> file.contains("/")), ModuleLayer.boot().findLoader(name));
        }
    }

    /** The jar comes first on a path of all the jars. */
    static void linkJar(String jar, List<String> jars) throws Exception {
        List<URL> path = new ArrayList<>(List.of(Path.of(jar).toUri().toURL()));
        for (String other : jars) path.add(Path.of(other).toUri().toURL());
        if (loader != null) loader.close();
        loader = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        try (JarFile file = new JarFile(jar)) {
            link(jar, file.stream().map(JarEntry::getName), loader);
        }
    }

    public static void main(String[] args) throws Exception {
        List<String> jars = Stream.of(args).filter(name -> name.endsWith(".jar")).toList();
        for (String name : args) {
            if (jars.contains(name)) {
                linkJar(name, jars);
            } else if (name.equals("image")) {
                for (String module : ModuleLayer.boot().modules().stream().map(Module::getName).sorted().toList()) {
                    linkModule(module);
                }
            } else {
                linkModule(name);
            }
        }
    }
}
