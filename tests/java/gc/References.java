// Catches reference processing that clears too much, too little or twice: weak, soft and phantom references,
// finalizers, cleaners, WeakHashMap and the table of interned strings.
// flags: -Xmx48m
// flags: -Xmx48m -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:+VerifyBeforeGC
// modes: default
// slow: interpreted compiled
// timeout: 300
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;

public class References {
    static final int COUNT = 30_000, DROPPED = COUNT / 3 * 2;
    static final List<Object> kept = new ArrayList<>();
    static final AtomicLong calls = new AtomicLong(), idSum = new AtomicLong();

    static final class Finalizable {
        final int id;

        Finalizable(int id) { this.id = id; }

        @Override protected void finalize() { record(id); }
    }

    static void record(int id) {
        idSum.addAndGet(id);
        calls.incrementAndGet();
    }

    /** Makes COUNT objects and keeps every third alive. */
    static void populate(IntFunction<Object> factory) {
        for (int i = 0; i < COUNT; i++) {
            Object object = factory.apply(i);
            if (i % 3 == 0) kept.add(object);
        }
    }

    static void collectUntil(BooleanSupplier done) throws InterruptedException {
        for (int i = 0; i < 200 && !done.getAsBoolean(); i++) {
            System.gc();
            Thread.sleep(10 + i);
        }
        System.gc(); // a chance to do too much
    }

    static void queued(String kind, BiFunction<Object, ReferenceQueue<Object>, Reference<Object>> factory)
            throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<Object>> references = new ArrayList<>();
        populate(i -> {
            Object object = new int[] {i};
            references.add(factory.apply(object, queue));
            return object;
        });
        int[] delivered = {0};
        collectUntil(() -> {
            while (queue.poll() != null) delivered[0]++;
            return delivered[0] >= DROPPED;
        });
        long cleared = references.stream().filter(r -> r.refersTo(null)).count();
        long sum = references.stream().map(Reference::get).mapToLong(o -> o == null ? 0 : ((int[]) o)[0]).sum();
        System.out.println(kind + ": queued " + delivered[0] + " cleared " + cleared + " surviving sum " + sum);
    }

    static void callbacks(String kind, IntFunction<Object> factory) throws InterruptedException {
        populate(factory);
        collectUntil(() -> calls.get() >= DROPPED);
        System.out.println(kind + ": calls " + calls.getAndSet(0) + " ids " + idSum.getAndSet(0));
    }

    public static void main(String[] args) throws Exception {
        queued("weak", WeakReference::new);
        queued("phantom", PhantomReference::new);
        callbacks("finalizer", Finalizable::new);
        Cleaner cleaner = Cleaner.create();
        callbacks("cleaner", i -> {
            Object object = new Object();
            cleaner.register(object, () -> record(i));
            return object;
        });

        Map<Object, Integer> map = new WeakHashMap<>();
        populate(i -> {
            String key = ("key" + i).intern();
            map.put(key, i);
            return key;
        });
        collectUntil(() -> map.size() <= COUNT - DROPPED);
        long canonical = map.keySet().stream().filter(k -> k == ("key" + map.get(k)).intern()).count();
        System.out.println("interned keys left " + map.size() + " canonical " + canonical);

        long length = 0;
        String padding = "x".repeat(400);
        for (int i = 0; i < 250_000; i++) length += (i + padding).intern().length();
        System.out.println("interned bytes, twice the heap: " + length);

        List<SoftReference<byte[]>> soft = new ArrayList<>();
        byte[] strong = new byte[1000];
        soft.add(new SoftReference<>(strong));
        for (int i = 0; i < 3000; i++) soft.add(new SoftReference<>(new byte[100_000]));
        System.out.println("soft: most cleared " + (soft.stream().filter(r -> r.get() == null).count() > 2400)
                + ", strongly held one kept " + (soft.get(0).get() == strong));
    }
}
