// Catches identity hashes that repeat before their bits are used up, that short threads waste, or that cluster.
// modes: default
// stock: no
import java.util.*;

public class UniqueHashes {
    static final int BITS = 25;
    static final BitSet seen = new BitSet();

    static int[] hashes(int count) {
        int[] hashes = new int[count];
        for (int i = 0; i < count; i++) hashes[i] = new Object().hashCode();
        return hashes;
    }

    static synchronized void expectNew(int[] hashes) {
        for (int hash : hashes) {
            if (hash <= 0 || seen.get(hash)) throw new AssertionError("repeated: " + hash);
            seen.set(hash);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        int[] first = hashes(1 << 14);
        expectNew(first);
        for (int shift = 0; shift <= BITS - 8; shift++) {
            int[] buckets = new int[256];
            for (int hash : first) buckets[hash >> shift & 255]++;
            for (int count : buckets)
                if (count < 24 || count > 110) throw new AssertionError(count + " in a bucket at bit " + shift + ", where 64 are due");
        }
        for (int i = 0; i < 2000; i++) {
            Thread brief = new Thread(() -> expectNew(hashes(2)));
            brief.start();
            brief.join();
        }
        // These use up all but 100,000 of the values, so the brief threads cannot have wasted 50 each.
        Thread[] threads = new Thread[4];
        int each = ((1 << BITS) - 100_000) / threads.length;
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int left = each; left > 0; left -= 50_000) expectNew(hashes(Math.min(left, 50_000)));
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        for (int hash : hashes(200_000))
            if (hash == 0) throw new AssertionError("zero, as the sequence goes round");
    }
}
