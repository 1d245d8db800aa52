// javac, through javax.tools, compiles the java.naming module from the JDK's own sources.
// needs: openjdk-17-source
// timeout: 300
// bench: -Dbench.iterations=10
// modes:
// slow: default interpreted
import java.io.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import javax.tools.*;

public class Javac {
    static final String MODULE = "java.naming";

    public static void main(String[] args) throws Exception {
        List<Path> sources = unpack();
        Bench.repeat(() -> compile(sources));
    }

    static List<Path> unpack() throws IOException {
        List<Path> sources = new ArrayList<>();
        try (ZipFile zip = new ZipFile(System.getenv("STOCK_HOME") + "/lib/src.zip")) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                if (name.startsWith(MODULE + "/") && name.endsWith(".java") && !name.endsWith("-info.java")) {
                    Path file = Path.of(name);
                    Files.createDirectories(file.getParent());
                    Files.copy(zip.getInputStream(entry), file);
                    sources.add(file);
                }
            }
        }
        Collections.sort(sources);
        return sources;
    }

    static String compile(List<Path> sources) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager disk = compiler.getStandardFileManager(null, null, null);
        Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
        try (JavaFileManager memory = new ForwardingJavaFileManager<>(disk) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location to, String name, JavaFileObject.Kind kind, FileObject from) {
                return new SimpleJavaFileObject(URI.create("memory:///" + name), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, key -> new ByteArrayOutputStream());
                    }
                };
            }
        }) {
            List<String> options = List.of("--patch-module", MODULE + "=" + MODULE, "-proc:none", "-g", "-nowarn");
            if (!compiler.getTask(null, memory, null, options, null, disk.getJavaFileObjectsFromPaths(sources)).call()) {
                throw new AssertionError("the sources do not compile");
            }
        }
        CRC32 crc = new CRC32();
        classes.values().forEach(bytes -> crc.update(bytes.toByteArray()));
        int size = classes.values().stream().mapToInt(ByteArrayOutputStream::size).sum();
        return sources.size() + " sources, " + classes.size() + " classes, " + size + " bytes, crc " + crc.getValue();
    }
}
