// Catches a stack size that is ignored, whether it comes from -Xss or from Thread's constructor, and frames so
// fat that ordinary recursion does not fit. The properties give depths on either side of the limit.
// flags: -Xss1m -Dfits=4000 -Doverflows=400000
// flags: -Xss64m -Dfits=300000 -Doverflows=30000000
// timeout: 200
// modes: default
// slow: interpreted compiled
public class StackSizes {
    static int depth;

    static long sum(int n) { return n == 0 ? 0 : sum(n - 1) * 3 + n; }

    static void dive() {
        depth++;
        dive();
        depth |= 1;
    }

    static void attempt(String where) {
        for (String property : new String[] {"fits", "overflows"}) {
            try {
                System.out.println(where + " " + property + ": " + sum(Integer.getInteger(property)));
            } catch (StackOverflowError e) {
                System.out.println(where + " " + property + ": trace of " + e.getStackTrace().length + " frames in "
                        + e.getStackTrace()[0].getMethodName());
            }
        }
    }

    static void run(long stackSize, Runnable work) throws InterruptedException {
        Thread thread = new Thread(null, work, "diver", stackSize);
        thread.start();
        thread.join();
    }

    static int depthWith(long stackSize) throws InterruptedException {
        depth = 0;
        run(stackSize, () -> {
            try {
                dive();
            } catch (StackOverflowError e) {
                depth |= 1;
            }
        });
        return depth;
    }

    public static void main(String[] args) throws Exception {
        attempt("main");
        run(0, () -> attempt("thread"));
        int previous = 100;
        for (long kilobytes = 256; kilobytes <= 65_536; kilobytes *= 16) {
            int reached = depthWith(kilobytes << 10);
            System.out.println(kilobytes + " KB goes deeper: " + (reached > previous * 2));
            previous = reached;
        }
        System.out.println("a request for one byte is rounded up: " + (depthWith(1) > 10));
    }
}
