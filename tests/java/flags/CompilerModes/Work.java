public class Work {
    static int hot(int x) { return x * 31 + (x >>> 7); }

    static int warm(int x) { return x * 17 + (x >>> 5); }

    static int cold(int x) { return x * 13 + (x >>> 3); }

    public static void main(String[] args) {
        int value = cold(1);
        for (int i = 0; i < 1_000; i++) value = warm(value);
        for (int i = 0; i < 300_000; i++) value = hot(value + i);
        System.err.println(value);
    }
}
