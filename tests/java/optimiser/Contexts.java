// modes: default
// kiln: -Xbatch -XX:+VerifyIR -Xlog:jit+optimisation:stderr
// stderr: tier 4 Contexts::total .*context-speculations=
import java.util.List;

/** A call that is megamorphic in a shared helper has one receiver in the copy that a hot caller inlines. */
public class Contexts {
    record Key(int id) {}

    static int spread(Object key) { return key.hashCode() * 31; }

    static long total(Object[] keys) {
        long sum = 0;
        for (Object key : keys) sum += spread(key);
        return sum;
    }

    public static void main(String[] args) {
        Object[] mixed = {"a", 1, 2L, 'c', 4.0, List.of(5), true}, keys = new Object[50];
        long sum = 0;
        for (int i = 0; i < 7000; i++) sum += spread(mixed[i % mixed.length]);
        for (int i = 0; i < keys.length; i++) keys[i] = new Key(i);
        for (int i = 0; i < 400_000; i++) sum += total(keys);
        System.out.println(sum + " " + total(mixed));
    }
}
