// Catches a collector that needs spare room to copy into. Nine tenths of the heap stay live while entries are
// replaced, so evacuation fails half way and must leave links, locks and identity hashes intact.
// flags: -Xmx100m
// flags: -Xmx100m -XX:+UseParallelGC
// modes: default
// slow: interpreted compiled
// timeout: 300
import java.util.SplittableRandom;

public class NearlyFull {
    static final int ENTRIES = 88_000; // of just over 1 KB each

    static final class Entry {
        final long[] data = new long[124];
        final int hash;
        Entry neighbour;

        Entry(long value) {
            data[0] = value;
            data[data.length - 1] = ~value;
            hash = value % 4 == 0 ? System.identityHashCode(this) : 0;
        }

        long value() {
            if (data[0] != ~data[data.length - 1]) throw new AssertionError("damaged data");
            if (data[0] % 4 == 0 && hash != System.identityHashCode(this)) throw new AssertionError("hash changed");
            return data[0];
        }
    }

    public static void main(String[] args) {
        Entry[] ring = new Entry[ENTRIES];
        for (int i = 0; i < ENTRIES; i++) ring[i] = new Entry(i);
        for (int i = 0; i < ENTRIES; i++) ring[i].neighbour = ring[(i + 1) % ENTRIES];
        SplittableRandom random = new SplittableRandom(3);
        for (int round = 0; round < 6; round++) {
            Entry locked = new Entry(round + 1);
            synchronized (locked) {
                for (int n = 0; n < 25_000; n++) {
                    int i = random.nextInt(ENTRIES);
                    Entry fresh = new Entry(ring[i].value() * 3 + n);
                    fresh.neighbour = ring[i].neighbour;
                    ring[(i + ENTRIES - 1) % ENTRIES].neighbour = ring[i] = fresh;
                }
                long checksum = locked.value();
                Entry entry = ring[0];
                for (int i = 0; i < ENTRIES; i++, entry = entry.neighbour) {
                    if (entry != ring[i]) throw new AssertionError("the ring is broken at " + i);
                    checksum = checksum * 31 + entry.value();
                }
                System.out.println("round " + round + " " + checksum + " locked " + Thread.holdsLock(locked));
            }
        }
    }
}
