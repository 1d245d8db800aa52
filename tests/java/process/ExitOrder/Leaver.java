public class Leaver {
    static volatile Object litter;

    public static void premain(String argument) { main(new String[] {"exit"}); }

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        if (args[0].equals("exit")) System.exit(3);
        if (!args[0].equals("race")) return;
        for (int i = 0; i < 4; i++) {
            new Thread(() -> { while (true) litter = new byte[100_000]; }).start();
            new Thread(() -> { System.gc(); System.exit(4); }).start();
        }
    }
}
