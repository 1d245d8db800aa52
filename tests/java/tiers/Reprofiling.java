// modes: default
// stock: no
// unstressed: trained
// kiln: -XX:ReprofileInterval=30 -Xlog:jit+optimisation:file=log -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,Reprofiling::hot*
// timeout: 120
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Hot code follows the program into a new phase. Each step runs until the VM's log shows what should come of it. */
public class Reprofiling {
    record Pair(int first, int second) {}

    @SuppressWarnings("unchecked")
    static final IntFunction<Pair>[] RULES = new IntFunction[] {
        x -> new Pair(x, 0), x -> new Pair(x, 1), x -> new Pair(x, 2), x -> new Pair(x, 3), x -> new Pair(x, 4),
        x -> new Pair(x, 5), x -> new Pair(x, 6), x -> new Pair(x, 7), x -> new Pair(x, 8), x -> new Pair(x, 9),
        x -> new Pair(x, 10), x -> new Pair(x, 11), x -> new Pair(x, 12)};
    static final int COUNT = 1200, SUM = COUNT * (COUNT - 1) / 2;

    static volatile int first, kinds = 12;
    static volatile boolean isOver;
    static volatile long endlessErrors = -1;
    static int complaints, seen;

    static int hotRules(int first, int kinds) {
        int total = 0;
        for (int i = 0; i < COUNT; i++) {
            Pair pair = RULES[first + i % kinds].apply(i);
            total += pair.first + pair.second;
        }
        return total;
    }

    static void hotEndless() {
        long errors = 0;
        for (int i = 0; !isOver; i++) {
            int index = Math.min(first + (i >>> 1) % kinds, 12);
            Pair pair = RULES[index].apply(i);
            errors += pair.first ^ i | pair.second ^ index;
        }
        endlessErrors = errors;
    }

    static int hotOnceFailed(int divisor) {
        int total = 0;
        for (int i = 0; i < COUNT; i++) {
            try {
                total += i / divisor;
            } catch (ArithmeticException e) {
                return -1;
            }
        }
        return total;
    }

    static int hotSame(int value) { return value; }

    static int hotOftenFailing(int divisor) {
        int total = 0;
        for (int i = 0; i < COUNT; i++) {
            try {
                total += hotSame(i) / divisor;
            } catch (ArithmeticException e) {
                return -1;
            }
        }
        return total;
    }

    static int hotOnceOdd(int[] values) {
        int total = 0;
        for (int value : values) {
            if (value < 0) complaints++;
            total = total * 3 + value;
        }
        return total;
    }

    static String log() throws Exception {
        return Files.readAllLines(Path.of("log")).stream().filter(line -> line.contains("::hot"))
            .collect(Collectors.joining("\n", "", "\n"));
    }

    static long count(String regex) throws Exception { return Pattern.compile(regex).matcher(log()).results().count(); }

    /** Looks only at what is logged after the last match. */
    static void until(String regex, Runnable work) throws Exception {
        for (Pattern pattern = Pattern.compile(regex);;) {
            for (long end = System.nanoTime() + 30_000_000; System.nanoTime() < end;) work.run();
            var matcher = pattern.matcher(log().substring(seen));
            if (matcher.find()) {
                seen += matcher.end();
                return;
            }
        }
    }

    static void expect(long actual, long expected) {
        if (actual != expected) throw new AssertionError(actual + " is not " + expected);
    }

    static void llvmsCodeLearnsOfOneRule() throws Exception {
        Runnable early = () -> expect(hotRules(0, 12), SUM + COUNT / 12 * 66);
        Runnable late = () -> expect(hotRules(12, 1), SUM + COUNT * 12);
        until("tier 4 Reprofiling::hotRules", early);
        until("hotRules reprofiled: current", early);
        expect(count("hotRules .*removed-allocations"), 0);
        until("hotRules reprofiled: stale", late);
        until("tier 4 Reprofiling::hotRules .*removed-allocations", late);
        early.run();
    }

    static void anEndlessLoopLearnsOfIt() throws Exception {
        Thread thread = new Thread(Reprofiling::hotEndless);
        thread.start();
        Runnable pause = () -> java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
        until("tier 4 Reprofiling::hotEndless", pause);
        first = 12;
        until("hotEndless reprofiled: stale", pause);
        until("tier [34] Reprofiling::hotEndless .*removed-allocations", pause);
        isOver = true;
        thread.join();
        expect(endlessErrors, 0);
    }

    static void oneExceptionIsForgiven() throws Exception {
        Runnable steady = () -> expect(hotOnceFailed(1), SUM);
        expect(hotOnceFailed(0), -1);
        until("tier 3 Reprofiling::hotOnceFailed .*local-throws", steady);
        until("hotOnceFailed reprofiled: (too cautious|stale)", steady);
        until("tier 3 Reprofiling::hotOnceFailed(?!.*local-throws).*\n", steady);
        expect(hotOnceFailed(0), -1);
    }

    static void oneThatComesBackCausesNoCycle() throws Exception {
        Runnable mixed = () -> expect(hotOftenFailing(1) + hotOftenFailing(0), SUM - 1);
        for (int i = 0; i < 3; i++) until("hotOftenFailing reprofiled: current", mixed);
        if (count("tier 3 Reprofiling::hotOftenFailing") > 10) throw new AssertionError(log());
    }

    static void oneOddValueIsForgotten() throws Exception {
        int[] usual = new int[COUNT], odd = new int[COUNT];
        Arrays.fill(odd, 1000, 1002, -1);
        hotOnceOdd(odd);
        until("tier [34] Reprofiling::hotOnceOdd .*context-speculations", () -> expect(hotOnceOdd(usual), 0));
        hotOnceOdd(odd);
        expect(complaints, 4);
    }

    public static void main(String[] args) throws Exception {
        llvmsCodeLearnsOfOneRule();
        anEndlessLoopLearnsOfIt();
        oneExceptionIsForgiven();
        oneThatComesBackCausesNoCycle();
        oneOddValueIsForgotten();
    }
}
