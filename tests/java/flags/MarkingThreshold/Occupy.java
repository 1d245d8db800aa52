public class Occupy {
    static volatile Object live, sink;

    public static void main(String[] args) {
        live = new byte[Integer.parseInt(args[0]) * 100][10_400];
        for (int i = 0; i < 40_000; i++) sink = new byte[10_000];
    }
}
