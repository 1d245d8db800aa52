// Catches a class initialized twice, or used by one thread while another is still initializing it - also from
// code compiled in the middle of the initializer - and waiters that are not woken when it fails.
// timeout: 300
// modes: default interpreted quick compiled
// slow: interpreted compiled
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

public class ClassInitRace {
    static class Parent {
        static int runs;

        static {
            Thread.yield();
            runs++;
        }
    }

    static class Slow extends Parent {
        static int value;
        final int seen = value;

        static {
            for (int i = 0; i < 60_000; i++) value = Access.call() + Access.create() % 2 + 1; // makes Access hot
            value += 1_000_000 * runs++;
        }

        static int get() { return value; }
    }

    static class Access {
        static int call() { return Slow.get(); }

        static int create() { return new Slow().seen; }
    }

    static class Failing {
        static int value = 1;

        static {
            Thread.yield();
            if (value == 1) throw new IllegalStateException();
        }
    }

    public static class Racer implements IntFunction<String> {
        @Override public String apply(int way) {
            try {
                return switch (way) {
                    case 0 -> "field " + Slow.value;
                    case 1 -> "call " + Access.call();
                    case 2 -> "new " + Access.create();
                    case 3 -> "forName " + Class.forName("ClassInitRace$Slow").getSimpleName() + " " + Parent.runs;
                    default -> "failing " + Failing.value;
                };
            } catch (LinkageError | ClassNotFoundException e) {
                return e.getClass().getName();
            }
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        URL[] classes = {ClassInitRace.class.getProtectionDomain().getCodeSource().getLocation()};
        ExecutorService pool = Executors.newFixedThreadPool(7);
        CyclicBarrier start = new CyclicBarrier(7);
        Map<String, Integer> outcomes = new TreeMap<>();
        for (int round = 0; round < 60; round++) {
            ClassLoader fresh = new URLClassLoader(classes, null);
            var racer = (IntFunction<String>) fresh.loadClass("ClassInitRace$Racer").getConstructor().newInstance();
            List<Callable<String>> tasks = new ArrayList<>();
            for (int t = 0; t < 7; t++) {
                int way = (t + round) % 7, delay = round % 2 * t;
                tasks.add(() -> {
                    start.await();
                    Thread.sleep(delay); // latecomers find the initializer's callees already hot
                    return racer.apply(way);
                });
            }
            for (Future<String> result : pool.invokeAll(tasks)) outcomes.merge(result.get(), 1, Integer::sum);
        }
        pool.shutdown();
        outcomes.forEach((outcome, count) -> System.out.println(count + " times " + outcome));
    }
}
