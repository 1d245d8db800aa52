import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/**
 * Runs javac once for each line of standard input, in one warm process. A line is a file that receives the errors,
 * if there are any, and then javac's arguments, all divided by tabs.
 */
public class CompileEach {
    public static void main(String[] args) throws Exception {
        for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
            String[] parts = line.split("\t", 2);
            ByteArrayOutputStream errors = new ByteArrayOutputStream();
            if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, parts[1].split("\t")) != 0) {
                Files.write(Path.of(parts[0]), errors.toByteArray());
            }
        }
    }
}
