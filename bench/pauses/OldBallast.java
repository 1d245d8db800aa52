// The same young work beside any amount of old data (-Dmegabytes): 50,000 records in flight, and writes scattered
// over all of the old ones. "bench/collector scaling" shows how little the pauses depend on that amount.
// flags: -Xmx3g -Xmn32m
// bench: -Dbench.iterations=20 -Dmegabytes=500
// modes: default
// timeout: 120
import java.util.SplittableRandom;

public class OldBallast {
    static final int ACCOUNT_BYTES = 128;

    static final class Account {
        final long[] history = new long[11];
        Request last;
    }

    record Request(Account account, int[] items) {}

    static final Account[] accounts = new Account[Integer.getInteger("megabytes", 20) * ((1 << 20) / ACCOUNT_BYTES)];
    static final Request[] inFlight = new Request[50_000];
    static final Stalls stalls = new Stalls();

    static long serve() {
        SplittableRandom random = new SplittableRandom(3);
        long checksum = 0;
        stalls.resume();
        for (int i = 0; i < 4_000_000; i++) {
            Request request = new Request(accounts[random.nextInt(accounts.length)], new int[1 + (i & 15)]);
            inFlight[i % inFlight.length] = request;
            checksum += request.items.length;
            if (i % 1024 == 0) {
                request.account.last = request;
                stalls.tick();
            }
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < accounts.length; i++) accounts[i] = new Account();
        System.gc();
        Bench.repeat(OldBallast::serve);
        stalls.report();
    }
}
