// A class that the application's loader defines from the module image is read in place, with no copy.
// stock: no
// modes: interpreted
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

public class ImageClasses {
    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean metaspace = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace")).findAny().orElseThrow();
        Module compiler = ModuleLayer.boot().findModule("jdk.compiler").orElseThrow();
        long grown = 0, fileSizes = 0;
        for (String language : new String[] {"", "_ja", "_zh_CN"}) {
            String name = "com.sun.tools.javac.resources.compiler" + language;
            fileSizes += compiler.getResourceAsStream(name.replace('.', '/') + ".class").readAllBytes().length;
            long before = metaspace.getUsage().getUsed();
            if (Class.forName(compiler, name).getClassLoader() == null) throw new AssertionError(name);
            grown += metaspace.getUsage().getUsed() - before;
        }
        // Their indexes take nine tenths of the files' size, and copies would come on top.
        if (grown > fileSizes * 1.3) throw new AssertionError(grown + " bytes for files of " + fileSizes);
    }
}
