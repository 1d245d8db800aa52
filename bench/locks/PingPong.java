// bench: -Dbench.iterations=15 -Dsize=20000
/** Two threads take turns through wait and notify. */
public class PingPong {
    int turns;

    synchronized void takeTurn(int side) throws InterruptedException {
        while (turns % 2 != side) wait();
        turns++;
        notify();
    }

    void play(int side, int rounds) {
        try {
            for (int i = 0; i < rounds; i++) takeTurn(side);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static int run(int rounds) throws InterruptedException {
        PingPong table = new PingPong();
        Thread partner = new Thread(() -> table.play(1, rounds));
        partner.start();
        table.play(0, rounds);
        partner.join();
        return table.turns;
    }

    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> run(Integer.getInteger("size", 500)));
    }
}
