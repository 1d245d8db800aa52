public class Idle {
    public static void main(String[] args) throws Exception {
        System.out.println("ready");
        if (System.in.read() == 'o') System.out.println(new long[100_000_000].length);
    }
}
