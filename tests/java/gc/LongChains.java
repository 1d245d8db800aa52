// Catches marking or copying that recurses, and a mark stack that cannot overflow: a list of two million nodes,
// arrays nested a million deep, and a comb whose every node leaves work pending.
// flags: -Xmx256m
// flags: -Xmx256m -XX:+ExplicitGCInvokesConcurrent
// modes: default
// slow: interpreted compiled
// timeout: 300
public class LongChains {
    record Link(int value, Link next) {}

    record Comb(Link before, Comb next, Link after) {}

    static long list() {
        Link head = null;
        for (int i = 0; i < 2_000_000; i++) head = new Link(i, head);
        System.gc();
        long checksum = 0;
        for (; head != null; head = head.next) checksum = checksum * 31 + head.value;
        return checksum;
    }

    static long nestedArrays() {
        Object[] outer = null;
        for (int i = 0; i < 1_000_000; i++) outer = new Object[] {i, outer};
        System.gc();
        long checksum = 0;
        for (; outer != null; outer = (Object[]) outer[1]) checksum = checksum * 31 + (Integer) outer[0];
        return checksum;
    }

    static long comb() {
        Comb comb = null;
        for (int i = 0; i < 1_000_000; i++) comb = new Comb(new Link(i, null), comb, new Link(i * 5, null));
        System.gc();
        long checksum = 0;
        for (; comb != null; comb = comb.next) checksum = checksum * 31 + comb.before.value + comb.after.value;
        return checksum;
    }

    public static void main(String[] args) {
        System.out.println("list " + list());
        System.out.println("nested arrays " + nestedArrays());
        System.out.println("comb " + comb());
    }
}
