// Buffers of 100 KB to 8 MB that are filled, kept for a while and dropped, beside two million small old objects.
// Dead large arrays should come back without marking or compacting the rest of the heap in a pause.
// flags: -Xmx1g
// bench: -Dbench.iterations=20
// modes: default
// slow: default
// timeout: 300
import java.util.Arrays;
import java.util.SplittableRandom;

public class LargeArrays {
    static final int CHUNK = 4096;
    static final String[] names = new String[1_000_000];
    static final long[][] window = new long[64][];
    static final Stalls stalls = new Stalls();

    static long stream() {
        SplittableRandom random = new SplittableRandom(4);
        long checksum = 0;
        stalls.resume();
        for (int i = 0; i < 500; i++) {
            long[] buffer = new long[CHUNK * random.nextInt(3, i % 4 == 0 ? 256 : 64)];
            for (int at = 0; at < buffer.length; at += CHUNK) {
                Arrays.fill(buffer, at, at + CHUNK, names[random.nextInt(names.length)].length() + at);
                stalls.tick();
            }
            window[random.nextInt(window.length)] = buffer;
            checksum = checksum * 31 + buffer[random.nextInt(buffer.length)];
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Arrays.setAll(names, Integer::toString);
        Bench.repeat(LargeArrays::stream);
        stalls.report();
    }
}
