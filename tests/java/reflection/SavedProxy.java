// A program that asks for its proxies' class files just before it makes the first one gets them.
// modes: default
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;

public class SavedProxy {
    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.proxy.ProxyGenerator.saveGeneratedFiles", "true");
        try {
            Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, given) -> null);
        } catch (NullPointerException e) {
            // Some builds of 25 save the file and then lose its bytes.
        }
        try (var files = Files.walk(Path.of(""))) {
            System.out.println(files.filter(file -> file.endsWith("$Proxy0.class")).count());
        }
    }
}
