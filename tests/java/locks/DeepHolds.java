// kiln: -Xlog:locks=debug:stderr
// stderr: Inflated the lock of a DeepHolds\$Again \(recursion\)
// never: Revoked the bias of a DeepHolds\$Link
import java.util.ArrayList;
import java.util.List;

/**
 * Hashing a lock at the top of a deep stack of them ends all of the thread's biases in one pass, so that no later hash
 * searches the stack again, and no other thread has a bias to revoke. Every lock stays held for just as long as before.
 */
public class DeepHolds {
    static class Link {}

    static class Again {}

    static final List<Object> LOCKS = new ArrayList<>();

    static void hold(int index) {
        if (index == LOCKS.size()) {
            System.identityHashCode(LOCKS.get(index - 1));
            return;
        }
        synchronized (LOCKS.get(index)) {
            hold(index + 1);
            if (!Thread.holdsLock(LOCKS.get(index))) {
                throw new AssertionError(index);
            }
        }
    }

    static void takeAll() {
        int taken = 0;
        for (Object lock : LOCKS) {
            synchronized (lock) {
                taken++;
            }
        }
        System.out.println(taken + " taken by another thread");
    }

    public static void main(String[] args) throws Exception {
        Again again = new Again();
        for (int i = 0; i < 400; i++) {
            LOCKS.add(i % 100 == 0 ? again : i % 7 == 3 ? LOCKS.get(i - 2) : new Link());
        }
        hold(0);
        Thread other = new Thread(DeepHolds::takeAll);
        other.start();
        other.join();
    }
}
