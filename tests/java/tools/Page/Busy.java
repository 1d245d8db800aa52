public class Busy {
    public static void main(String[] args) {
        long[][] kept = new long[64][];
        for (int i = 0; i < 5_000_000; i++) kept[i % 64] = new long[i % 16];
    }
}
