// Trees of tiny nodes with lifetimes from microseconds to seconds, beside a permanent one of eight million nodes.
// Shows the speed of copying and marking per object, and whether the young generation is sized for a pause goal.
// flags: -Xmx1g
// bench: -Dbench.iterations=15
// modes: default
// slow: default
// timeout: 400

public class TreeBuilding {
    record Tree(Tree left, Tree right, int value) {}

    static final Tree[] grove = new Tree[12];
    static final Stalls stalls = new Stalls();
    static int planted;

    static Tree build(int depth, int value) {
        if (depth == 8) stalls.tick();
        return depth == 0 ? null : new Tree(build(depth - 1, value * 2), build(depth - 1, value * 2 + 1), value);
    }

    static long sum(Tree tree, int depth) {
        if (depth == 10) stalls.tick();
        return tree == null ? 0 : tree.value + sum(tree.left, depth - 1) - sum(tree.right, depth - 1) * 3;
    }

    static long season() {
        long checksum = 0;
        stalls.resume();
        for (int depth = 10; depth <= 19; depth += 3) {
            for (int i = 0; i < 1 << 22 - depth; i++) {
                Tree tree = build(depth, i);
                checksum = checksum * 31 + sum(tree, depth);
                if (depth == 19) grove[planted++ % grove.length] = tree;
            }
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Tree permanent = plant(23);
        Bench.repeat(TreeBuilding::season);
        stalls.report();
        System.out.println(sum(permanent, -1));
    }

    static Tree plant(int depth) { return depth == 0 ? null : new Tree(plant(depth - 1), plant(depth - 1), depth); }
}
