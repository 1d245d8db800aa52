public class Misuse {
    int count;

    void nothing() {}

    native void misuse(int how, int[] array);

    public static void main(String[] args) {
        System.loadLibrary("misuse");
        new Misuse().misuse(Integer.parseInt(args[0]), new int[2]);
        System.out.println("done");
    }
}
