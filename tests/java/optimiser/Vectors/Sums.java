import java.util.Arrays;

public class Sums {
    static void add(int[] to, int[] from, int shift) {
        for (int i = 0; i < to.length - shift; i++) to[i + shift] += from[i];
    }

    public static void main(String[] args) {
        int[] a = new int[333], b = new int[333];
        Arrays.setAll(b, i -> i * i);
        for (int round = 0; round < 600; round++) add(a, round % 3 == 0 ? a : b, round % 5);
        System.out.println(Arrays.hashCode(a));
    }
}
