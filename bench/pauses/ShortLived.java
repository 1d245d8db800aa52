// Objects that die almost at once, beside 200 MB of old objects that never change. A young collection should
// cost what survives it, not the size of the young or the old generation.
// flags: -Xmx1g
// bench: -Dbench.iterations=20
// modes: default
// slow: default
// timeout: 300
import java.util.Arrays;

public class ShortLived {
    record Item(int price, long[] history) {}

    record Order(Item item, int[] quantities, Order previous) {}

    static final Item[] catalogue = new Item[2_000_000];
    static final Order[] recent = new Order[1024];
    static final Stalls stalls = new Stalls();

    static long trade() {
        Arrays.fill(recent, null);
        long checksum = 0;
        stalls.resume();
        for (int i = 0; i < 8_000_000; i++) {
            int[] quantities = new int[1 + (i & 15)];
            quantities[0] = i;
            Item item = catalogue[i % catalogue.length];
            Order old = recent[i & 1023];
            recent[i & 1023] = new Order(item, quantities, new Order(item, quantities, null));
            if (old != null) checksum += (long) old.previous.item.price * old.quantities[0];
            if (i % 256 == 0) stalls.tick();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Arrays.setAll(catalogue, i -> new Item(i % 997, new long[7]));
        Bench.repeat(ShortLived::trade);
        stalls.report();
    }
}
