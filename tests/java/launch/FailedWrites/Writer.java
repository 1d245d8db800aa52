import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;

public class Writer {
    public static void main(String[] args) throws Exception {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try {
            pipe.sink().write(ByteBuffer.allocate(1));
        } catch (IOException e) {
            System.out.println(e);
        }
        try {
            Files.write(Path.of("large"), new byte[1 << 20]);
        } catch (IOException e) {
            System.out.println(e);
        }
        new ProcessBuilder("grep", "SigIgn", "/proc/self/status").inheritIO().start().waitFor();
    }
}
