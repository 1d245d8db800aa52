// A cache with about 500 MB live whose entries are replaced at random, so old regions decay evenly. Shows the
// cost of remembered sets and mixed collections, and any fall back to collecting the whole heap at once.
// flags: -Xmx1g
// bench: -Dbench.iterations=20
// modes: default
// slow: default
// timeout: 400
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

public class CacheChurn {
    static final int KEYS = 1_000_000;
    static final Map<Integer, Entry> cache = new HashMap<>();
    static final Stalls stalls = new Stalls();

    record Entry(String name, byte[] body) {
        static Entry of(int key) {
            byte[] body = new byte[100 + key % 500];
            body[body.length - 1] = (byte) key;
            return new Entry(Integer.toString(key), body);
        }
    }

    static long serve(SplittableRandom writes) {
        SplittableRandom reads = new SplittableRandom(1);
        long checksum = 0;
        stalls.resume();
        for (int i = 0; i < 150_000; i++) {
            Entry entry = cache.get(reads.nextInt(KEYS));
            byte[] reply = entry.body.clone();
            checksum = checksum * 31 + reply[reply.length - 1] + entry.name.length();
            int key = writes.nextInt(KEYS);
            cache.put(key, Entry.of(key));
            if (i % 16 == 0) stalls.tick();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        for (int key = 0; key < KEYS; key++) cache.put(key, Entry.of(key));
        SplittableRandom writes = new SplittableRandom(2);
        Bench.repeat(() -> serve(writes));
        stalls.report();
    }
}
