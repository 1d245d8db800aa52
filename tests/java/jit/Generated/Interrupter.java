import java.lang.instrument.ClassDefinition;
import java.util.*;
import java.util.concurrent.*;

/**
 * Runs generated programs as Subject does, and interrupts them at random ones of their pauses. The first argument lists
 * the kinds of interruption. Each program draws from a sequence of its own, and so meets the same ones when run alone.
 */
public class Interrupter {
    /** A redefinition or a stop throws code away, which must have time to come back. */
    private static final int MOST_BETWEEN_YIELDS = 200, MOST_BETWEEN_OTHERS = 600;

    private static final ExecutorService helper = Executors.newSingleThreadExecutor();
    private static final Set<Class<?>> lengthened = new HashSet<>();
    private static final Map<String, Integer> counts = new TreeMap<>();
    private static List<String> kinds;
    private static String program;
    private static Random random;
    private static int untilYield, untilOther, others;

    /** In meddler.c. Rewrites the locals of this thread's frames, and says whether the agent has had any effect yet. */
    private static native boolean stop();

    public static void main(String[] args) throws Exception {
        kinds = List.of(args[0].split(","));
        Subject.interruption = Interrupter::atPause;
        FutureTask<Void> all = new FutureTask<>(() -> {
            for (String name : List.of(args).subList(1, args.length)) run(name);
            return null;
        });
        if (kinds.contains("yields")) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, all);
        else all.run();
        try {
            all.get();
        } finally {
            helper.shutdown();
        }
        counts.forEach((kind, count) -> System.out.println("interrupted " + kind + " " + count));
    }

    private static void run(String name) throws ReflectiveOperationException {
        program = name;
        random = new Random(1);
        untilYield = others = 0;
        untilOther = MOST_BETWEEN_OTHERS / 2;
        Subject.main(new String[] {name});
    }

    private static void atPause() {
        if (--untilYield < 0) {
            untilYield = random.nextInt(MOST_BETWEEN_YIELDS);
            if (kinds.contains("yields")) {
                Thread.yield();
                count("yields");
            }
            if (untilOther < 0) interruptOtherwise();
        }
        untilOther--;
    }

    /** The gaps double, since one program pauses a thousand times as often as another. */
    private static void interruptOtherwise() {
        untilOther = random.nextInt(MOST_BETWEEN_OTHERS << others++);
        if (kinds.contains("stops") && stop()) count("stops");
        if (!kinds.contains("redefinitions")) return;
        try {
            // A virtual thread's frames are frozen while it waits.
            helper.submit(Interrupter::redefine).get();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    /** Gives some of the program's classes longer code, or their own again. */
    private static Void redefine() throws Exception {
        List<Class<?>> own = new ArrayList<>();
        for (Class<?> each : Redefiner.inst.getAllLoadedClasses())
            if (Redefiner.inst.isModifiableClass(each) && each.getName().startsWith(program)
                    && each.getName().substring(program.length()).matches("(\\D.*)?")) own.add(each);
        own.sort(Comparator.comparing(Class::getName));
        for (Class<?> each : own) {
            if (random.nextInt(3) > 0) continue;
            byte[] bytes;
            try (var in = ClassLoader.getSystemResourceAsStream(each.getName() + ".class")) {
                bytes = in.readAllBytes();
            }
            if (!lengthened.remove(each) && lengthened.add(each)) bytes = Lengthener.lengthen(bytes);
            Redefiner.inst.redefineClasses(new ClassDefinition(each, bytes));
            count("redefinitions");
        }
        return null;
    }

    private static void count(String kind) {
        counts.merge(kind, 1, Integer::sum);
    }
}
