// Catches an identity hash that is lost or changed when the header is reused for a lock, an age or a forwarding
// pointer, and hashes made from addresses, which repeat each time the young regions are reused.
// flags: -Xmx48m -XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0
// flags: -Xmx48m -XX:-UseBiasedLocking
// modes: default
// slow: interpreted compiled
// timeout: 300
import java.util.Arrays;

public class IdentityHash {
    static final int COUNT = 20_000;
    static final Object[] objects = new Object[COUNT];
    static final int[] hashes = new int[COUNT];
    static volatile Object sink;

    static int firstHash(Object object, int state) throws InterruptedException {
        if (state == 1) synchronized (object) { sink = object; }
        if (state <= 1) return System.identityHashCode(object);
        synchronized (object) {
            if (state == 3) synchronized (object) { return object.hashCode(); }
            if (state == 4) object.wait(1);
            return object.hashCode();
        }
    }

    static void churn() {
        for (int i = 0; i < 200_000; i++) sink = new byte[500];
    }

    static void report(String when) {
        int same = 0;
        for (int i = 0; i < COUNT; i++) if (System.identityHashCode(objects[i]) == hashes[i]) same++;
        System.out.println(when + ": " + same + " unchanged");
    }

    static void collectHolding(int i) throws InterruptedException {
        if (i < 500) {
            synchronized (objects[i]) { collectHolding(i + 1); }
            return;
        }
        churn();
        report("moved while locked");
        System.gc();
        Thread other = new Thread(() -> report("read by another thread while locked"));
        other.start();
        other.join();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < COUNT; i++) {
            objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new byte[i % 17] : new Object[i % 5];
            hashes[i] = firstHash(objects[i], i % 101 == 0 ? 4 : i % 4);
        }
        report("at first");
        collectHolding(0);
        for (int i = 0; i < 3; i++) churn();
        report("aged");
        System.gc();
        report("compacted");
        int inherited = 0;
        for (int i = 1; i < COUNT; i += 3) if (((byte[]) objects[i]).clone().hashCode() == hashes[i]) inherited++;
        System.out.println("clones get their own: " + (inherited < 5));
        int[] fresh = new int[300];
        for (int i = 0; i < fresh.length; i++) {
            if (i % 10 == 0) System.gc();
            fresh[i] = new Object().hashCode();
        }
        System.out.println("distinct across collections: " + (Arrays.stream(fresh).distinct().count() > 295));
    }
}
