import java.nio.ByteBuffer;
import java.util.*;

public class Direct {
    public static void main(String[] args) {
        List<ByteBuffer> kept = new ArrayList<>();
        int megabytes = 0;
        try {
            for (; megabytes < 100; megabytes++) {
                ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
                if (args[0].equals("keep")) kept.add(buffer);
            }
        } catch (OutOfMemoryError error) {
            System.out.println(error.getMessage());
        }
        System.out.println("allocated " + megabytes + " MB, kept " + kept.size());
    }
}
