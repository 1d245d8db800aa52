public class Main {
    static int add(int sum, int n) { return sum + n; }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 10_000; i++) sum = add(sum, i);
        System.out.println(sum);
    }
}
