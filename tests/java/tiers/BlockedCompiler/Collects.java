public class Collects {
    static int hot(int x) { return x * 31 + 7; }

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0, x = 0; round < 20; round++) {
            for (int i = 0; i < 100; i++) x = hot(x);
            Thread.sleep(10);
            System.gc();
        }
        System.err.println("collected");
    }
}
