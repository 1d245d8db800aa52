// Catches a metaspace pool that reports more than its limit, which the boot loader's classes are allowed to pass.
// modes: default
// stock: no
// flags: -XX:MaxMetaspaceSize=16m
import java.lang.management.*;
import java.net.URI;
import java.nio.file.*;
import java.util.stream.Stream;

public class FullMetaspace {
    static final long LIMIT = 16 << 20;

    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(bean -> bean.getName().equals("Metaspace")).findAny().orElseThrow();
        Path base = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        String[] files;
        try (Stream<Path> paths = Files.walk(base)) {
            files = paths.map(path -> base.relativize(path).toString())
                    .filter(file -> file.endsWith(".class") && file.contains("/")).toArray(String[]::new);
        }
        for (String file : files) Class.forName(file.substring(0, file.lastIndexOf('.')).replace('/', '.'), false, null);
        for (MemoryUsage usage : new MemoryUsage[] {pool.getUsage(), pool.getPeakUsage()})
            if (usage.getMax() != LIMIT || usage.getCommitted() != LIMIT) throw new AssertionError("not just at the limit");
    }
}
