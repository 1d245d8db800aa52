// Catches faults in park, unpark, interrupt and compare-and-set as java.util.concurrent uses them: permits that
// are lost or pile up, deadlines in the wrong unit, and pools that stall while the collector moves their queues.
// flags: -Xmx32m
// timeout: 300
// modes: default interpreted quick compiled
// slow: interpreted compiled
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

public class ParkAndPools {
    static volatile int turn;

    static final class Paths extends RecursiveTask<Long> {
        final int right, down;

        Paths(int right, int down) {
            this.right = right;
            this.down = down;
        }

        @Override protected Long compute() {
            if (right == 0 || down == 0) return 1L;
            var other = new Paths(right - 1, down).fork();
            return new Paths(right, down - 1).compute() + other.join();
        }
    }

    static void volley(int side, Thread partner) {
        for (int i = side; i < 20_000; i += 2) {
            while (turn != i) LockSupport.park();
            turn = i + 1;
            LockSupport.unpark(partner);
        }
    }

    /** A park may return early now and then, but not many times running. */
    static boolean waits(Runnable park) {
        long start = System.nanoTime();
        for (int i = 0; i < 4; i++) park.run();
        return System.nanoTime() - start > 25_000_000;
    }

    static void parking() throws InterruptedException {
        Thread main = Thread.currentThread(), partner = new Thread(() -> volley(1, main));
        partner.start();
        volley(0, partner);
        partner.join();
        System.out.println("volleys " + turn);
        for (int i = 0; i < 10; i++) LockSupport.unpark(main);
        LockSupport.park();
        System.out.println("one permit at most " + waits(() -> LockSupport.parkNanos(30_000_000)));
        System.out.println("deadline " + waits(() -> LockSupport.parkUntil(System.currentTimeMillis() + 30)));
        main.interrupt();
        for (int i = 0; i < 3; i++) LockSupport.park();
        System.out.println("interrupt kept " + Thread.interrupted());
    }

    public static void main(String[] args) throws Exception {
        parking();
        System.out.println("lattice paths " + new ForkJoinPool(4).invoke(new Paths(11, 12)));

        ExecutorService pool = Executors.newFixedThreadPool(5);
        ConcurrentHashMap<String, Long> tally = new ConcurrentHashMap<>();
        List<Callable<Long>> tasks = new ArrayList<>();
        for (long i = 0; i < 40_000; i++) {
            long n = i;
            tasks.add(() -> tally.merge("k" + n * n % 4999, n + new byte[2000].length, Long::sum));
        }
        pool.invokeAll(tasks);
        System.out.println("tally " + tally.size() + " " + tally.hashCode());

        CompletableFuture<Long> chain = CompletableFuture.completedFuture(1L);
        for (int i = 0; i < 10_000; i++) {
            int n = i;
            var step = CompletableFuture.supplyAsync(() -> 1000L / (n % 10), pool).exceptionally(e -> -1L);
            chain = chain.thenCombineAsync(step, (a, b) -> a * 31 + b, pool);
        }
        System.out.println("chain " + chain.get());

        var never = new CompletableFuture<String>();
        System.out.println(never.completeOnTimeout("timed out", 50, TimeUnit.MILLISECONDS).get());
        for (int i = 0; i < 5; i++) pool.submit(() -> new CompletableFuture<>().get());
        pool.shutdownNow();
        System.out.println("stopped by interrupts " + pool.awaitTermination(100, TimeUnit.SECONDS));
    }
}
