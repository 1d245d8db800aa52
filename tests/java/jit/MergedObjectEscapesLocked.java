/** An object that comes from a merge of allocations escapes while it is locked. */
public class MergedObjectEscapesLocked {
    static class Box {
        int value;

        Box(int value) { this.value = value; }
    }

    static Box kept = new Box(0);

    static long run(int n) {
        Box box = new Box(n);
        for (int i = n & 7; i > 0; i--) {
            synchronized (box) {
                kept = box;
            }
            box = new Box(1);
        }
        return kept.value;
    }

    public static void main(String[] args) {
        Drill.run("run", MergedObjectEscapesLocked::run, -1, 1000);
    }
}
