// modes: default quick compiled
// slow: interpreted
// timeout: 300
import java.util.concurrent.atomic.AtomicInteger;

/** A loop without side effects may never end. It must not be deleted, nor keep a collection or the exit waiting. */
public class EndlessLoops {
    static final int HOT = 80_000_000;
    static final AtomicInteger ESCAPED = new AtomicInteger();

    static final class Link { Link next; }

    /** Never ends for an odd start. */
    static void countDown(int n) {
        while (n != 0) n -= 2;
    }

    /** Never ends on a ring. */
    static void walk(Link link) {
        while (link != null) link = link.next;
    }

    static void spin(boolean forever) {
        while (forever) {}
    }

    static Thread start(Runnable endless) {
        Thread thread = new Thread(() -> {
            endless.run();
            ESCAPED.incrementAndGet();
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        Link chain = new Link(), ring = new Link();
        chain.next = new Link();
        ring.next = ring;
        long sum = 0;
        for (int i = 0; i < HOT; i++) {
            countDown(i & 6);
            walk(chain);
            spin(i < 0);
            sum = (sum * 31 + i) % 1_000_000_007;
        }
        Thread[] threads = {start(() -> countDown(7)), start(() -> walk(ring)), start(() -> spin(true))};
        for (int i = 0; i < 3; i++) {
            Thread.sleep(100);
            System.gc();
        }
        for (Thread thread : threads) System.out.println(thread.getState());
        System.out.println(sum + ", loops left: " + ESCAPED);
    }
}
