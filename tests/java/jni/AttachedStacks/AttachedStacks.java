public class AttachedStacks {
    static native int onStack(int kilobytes, int depth);

    static int descend(int depth) { return depth == 0 ? 0 : 1 + descend(depth - 1); }

    static int visit(int depth) {
        try {
            return descend(depth);
        } catch (StackOverflowError error) {
            return -1;
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("stacks");
        int endless = Integer.MAX_VALUE;
        System.out.println(onStack(64, endless) + " " + onStack(128, endless) + " " + onStack(2048, endless) + " "
                + onStack(128, 100) + " " + onStack(65536, 300_000));
    }
}
