public class Limits {
    static native int leak(int count);

    public static void main(String[] args) {
        System.loadLibrary("limits");
        try {
            leak(Integer.MAX_VALUE);
        } catch (OutOfMemoryError error) {
            System.out.println("caught " + error.getMessage());
        }
        System.out.println("then " + leak(1000));
    }
}
