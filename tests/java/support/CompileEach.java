import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/**
 * Runs javac once for each line of standard input, in one warm process. A line is a file that receives the errors,
 * if there are any, and then javac's arguments, all divided by tabs. An empty line of output answers each.
 */
public class CompileEach {
    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; System.out.println()) {
            String[] parts = line.split("\t", 2);
            ByteArrayOutputStream errors = new ByteArrayOutputStream();
            if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, parts[1].split("\t")) != 0) {
                Files.write(Path.of(parts[0]), errors.toByteArray());
            }
        }
    }
}
