// modes: default quick compiled
// slow: interpreted
// timeout: 300
/** A subclass is loaded while callers that inlined the only implementation are on this and another thread's stack. */
public class NewSubclass {
    static final int HOT = 100_000_000;

    static class Rule {
        long apply(long x) { return x * 3 + 1; }
    }

    /** Named only in a string, so nothing loads it early. */
    static class Replacement extends Rule {
        long apply(long x) { return x * 5 - 7; }
    }

    static Rule rule = new Rule();
    static volatile Rule published = new Rule();

    /** The change comes from this table, since a never-taken branch would deoptimize the callers too early. */
    static final String[] PLAN = new String[(HOT >> 16) + 1];

    static void reload(int remaining) throws Exception {
        rule = (Rule) Class.forName(PLAN[remaining >> 16]).getDeclaredConstructor().newInstance();
    }

    static long middle(long x, int remaining) throws Exception {
        long before = rule.apply(x);
        if ((remaining & 0xFFFF) == 0) reload(remaining);
        return (before ^ rule.apply(x >>> 7)) % 1_000_000_007;
    }

    public static void main(String[] args) throws Exception {
        java.util.Arrays.fill(PLAN, "NewSubclass$Rule");
        PLAN[1] = "NewSubclass$Replacement";
        Thread watcher = new Thread(() -> {
            long seen;
            do seen = published.apply(10); while (seen == 31);
            System.out.println("the other thread saw " + seen);
        });
        watcher.start();
        long sum = 1;
        for (int remaining = HOT; remaining > 0; remaining--) sum = middle(sum + remaining, remaining);
        System.out.println(sum);
        published = rule;
        watcher.join();
    }
}
