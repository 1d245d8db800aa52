// Catches a trace that takes native memory for each edge, or that loses work when its stack overflows: in a young
// pause, a concurrent cycle and a full collection. The heap is touched in advance, so only native memory can grow.
// modes: default
// stock: no
// flags: -Xms400m -Xmx400m -Xmn200m -XX:+AlwaysPreTouch -XX:ParallelGCThreads=2 -XX:TieredStopAtLevel=3
// flags: -Xms400m -Xmx400m -Xmn200m -XX:+AlwaysPreTouch -XX:ParallelGCThreads=2 -XX:TieredStopAtLevel=3 -XX:+ExplicitGCInvokesConcurrent
import java.nio.file.*;
import java.util.*;

public class DenseGraphs {
    static final int NODES = 100_000, DEGREE = 200;

    static long peakMegabytes() throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmHWM:")) return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
        throw new AssertionError();
    }

    /** Each node ends with its number, to which no other edge leads. */
    static Object[] denseGraph() {
        Object[][] nodes = new Object[NODES][DEGREE + 1];
        SplittableRandom random = new SplittableRandom(1);
        for (int number = 0; number < NODES; number++) {
            for (int i = 0; i < DEGREE; i++) nodes[number][i] = nodes[random.nextInt(NODES)];
            nodes[number][DEGREE] = new int[] {number};
        }
        return nodes[0];
    }

    static void checkGraph(Object[] first) {
        Object[][] nodes = new Object[NODES][];
        Deque<Object[]> unvisited = new ArrayDeque<>();
        for (unvisited.add(nodes[0] = first); !unvisited.isEmpty();)
            for (Object edge : Arrays.asList(unvisited.remove()).subList(0, DEGREE)) {
                int number = ((int[]) ((Object[]) edge)[DEGREE])[0];
                if (nodes[number] == null) unvisited.add(nodes[number] = (Object[]) edge);
            }
        SplittableRandom random = new SplittableRandom(1);
        for (Object[] node : nodes)
            for (int i = 0; i < DEGREE; i++)
                if (node[i] != nodes[random.nextInt(NODES)]) throw new AssertionError("a wrong edge");
    }

    public static void main(String[] args) throws Exception {
        Object[] graph = denseGraph();
        long before = peakMegabytes();
        System.gc();
        long growth = peakMegabytes() - before;
        if (growth > 40) throw new AssertionError(growth + " MB to trace 80 MB");
        System.gc();
        checkGraph(graph);
    }
}
