// Catches lost remembered-set entries and unmarked live objects. Threads rewire object graphs at random in a
// small heap, and compare them with a model made of ints, which no collector bug can disturb.
// flags: -Xmx48m
// flags: -Xmx48m -Xmn4m -XX:InitiatingHeapOccupancyPercent=0
// flags: -Xmx48m -XX:+UseParallelGC -XX:+UnlockDiagnosticVMOptions -XX:+VerifyAfterGC
// modes: default
// slow: interpreted compiled
// timeout: 300
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;

public class GraphShadow {
    static final int THREADS = 4, ROOTS = 512, IDS = 20_000, EDGES = 3, ROUNDS = 40;

    static final class Node {
        final int id;
        final long[] stamp;
        final Node[] more = new Node[EDGES - 1];
        Node first;

        Node(int id, long serial) {
            this.id = id;
            stamp = new long[1 + (int) (serial % 13)];
            stamp[stamp.length - 1] = serial;
        }

        Node edge(int e) { return e == 0 ? first : more[e - 1]; }
    }

    final Node[] roots = new Node[ROOTS];
    final int[] rootIds = new int[ROOTS], edgeIds = new int[IDS * EDGES];
    final long[] serials = new long[IDS];
    final BitSet used = new BitSet();
    final SplittableRandom random;
    long serial, checksum;

    GraphShadow(int seed) { random = new SplittableRandom(seed); }

    Node create(int id) {
        serials[id] = ++serial;
        Arrays.fill(edgeIds, id * EDGES, (id + 1) * EDGES, 0);
        return new Node(id, serial);
    }

    void link(Node from, int e, Node to) {
        if (e == 0) from.first = to; else from.more[e - 1] = to;
        edgeIds[from.id * EDGES + e] = to == null ? 0 : to.id;
    }

    Node pick() {
        Node node = roots[random.nextInt(ROOTS)];
        for (int steps = random.nextInt(10); steps > 0; steps--) {
            Node next = node.edge(random.nextInt(EDGES));
            if (next != null) node = next;
        }
        return node;
    }

    void mutate() {
        for (int id = used.nextClearBit(1); id < IDS; id = used.nextClearBit(id + 1)) {
            Node fresh = create(id), parent = pick();
            int e = random.nextInt(EDGES);
            link(fresh, random.nextInt(EDGES), parent.edge(e));
            link(parent, e, fresh);
            if (random.nextInt(3) == 0) { // move an edge: the only path to its target may change
                Node from = pick(), to = pick(), target = from.edge(e);
                link(from, e, null);
                link(to, random.nextInt(EDGES), target);
            }
            if (random.nextInt(50) == 0) {
                int r = random.nextInt(ROOTS);
                roots[r] = pick();
                rootIds[r] = roots[r].id;
            }
        }
    }

    /** Walks the real graph against the model, and frees the ids that it does not reach. */
    void verify() {
        Node[] seen = new Node[IDS];
        ArrayDeque<Node> work = new ArrayDeque<>();
        used.clear();
        for (int r = 0; r < ROOTS; r++) visit(roots[r], rootIds[r], seen, work);
        for (Node node; (node = work.poll()) != null; ) {
            for (int e = 0; e < EDGES; e++) visit(node.edge(e), edgeIds[node.id * EDGES + e], seen, work);
        }
    }

    void visit(Node node, int id, Node[] seen, ArrayDeque<Node> work) {
        if ((node == null ? 0 : node.id) != id) throw new AssertionError("an edge no longer leads to " + id);
        if (node == null || seen[id] == node) return;
        if (seen[id] != null) throw new AssertionError("two copies of " + id);
        if (node.stamp[node.stamp.length - 1] != serials[id]) throw new AssertionError("stale node " + id);
        seen[id] = node;
        used.set(id);
        work.add(node);
        checksum = checksum * 31 + serials[id];
    }

    String run() {
        for (int r = 0; r < ROOTS; r++) roots[r] = create(rootIds[r] = r + 1);
        verify();
        for (int round = 0; round < ROUNDS; round++) {
            mutate();
            verify();
        }
        return "created " + serial + " live " + used.cardinality() + " checksum " + checksum;
    }

    public static void main(String[] args) throws Exception {
        ArrayDeque<FutureTask<String>> tasks = new ArrayDeque<>();
        for (int t = 0; t < THREADS; t++) {
            tasks.add(new FutureTask<>(new GraphShadow(t)::run));
            new Thread(tasks.getLast()).start();
        }
        for (FutureTask<String> task : tasks) System.out.println(task.get());
    }
}
