public class Slips {
    static native void copy(byte[] from, byte[] to, int slip);
    static native int first(String text, String other);
    static native int measureBlank(Class<?> string);

    static Object litter;

    public static void main(String[] args) {
        System.loadLibrary("slips");
        byte[] source = {1, 2, 3, 4};
        for (int slip = 0; slip < 4; slip++) {
            int sum = 0;
            // Each round would leave a region pinned, and there are not this many.
            for (int round = 0; round < 200; round++) {
                byte[] target = new byte[4];
                copy(source, target, slip);
                sum += first("\u0100" + round, "a") + first("a" + round, "\u0100");
                for (int i = 0; i < 100; i++) litter = new byte[10_000];
                for (byte b : target) sum += b;
            }
            System.out.println(sum);
        }
        System.out.println(measureBlank(String.class));
    }
}
