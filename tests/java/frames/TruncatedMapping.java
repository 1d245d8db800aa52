// modes: interpreted quick compiled
// stock: no
// stdout: InternalError
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reading a mapping whose file has shrunk throws, in compiled code too. */
public class TruncatedMapping {
    static long total; // or the loads could be dropped

    static long sum(ByteBuffer buffer) {
        long sum = 0;
        for (int i = 0; i < buffer.limit(); i += 4096) sum += buffer.getInt(i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 15);
            for (int i = 0; i < 1000; i++) total += sum(buffer);
            file.setLength(0);
            try {
                for (int i = 0; i < 100_000; i++) total += sum(buffer);
            } catch (InternalError e) {
                if (Runtime.version().feature() > 17 && !e.getMessage().endsWith("in an unsafe memory access operation")) throw e;
                System.out.println(e.getClass());
            }
        }
    }
}
