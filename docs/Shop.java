import java.util.*;

/** The patient of tuning.md. Its argument is `leak`, `deadlock` or `trade`. */
public class Shop {
    record Line(long product, int quantity) {}

    record Order(long id, Line[] lines) {}

    static class Till {}

    static class Stockroom {}

    static final Order[] open = new Order[400_000];
    static final List<Order> auditTrail = new ArrayList<>();
    static long nextId;

    static Order takeOrder() {
        Line[] lines = new Line[5];
        Arrays.setAll(lines, i -> new Line(nextId + i, 1));
        return new Order(nextId++, lines);
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "leak" -> leak();
            case "deadlock" -> deadlock();
            default -> trade();
        }
    }

    static void leak() throws InterruptedException {
        while (true) {
            for (int i = 0; i < 2_000; i++) {
                Order order = takeOrder();
                if (i % 10 == 0) auditTrail.add(order);
                else open[i] = order;
            }
            Thread.sleep(50);
        }
    }

    static void deadlock() {
        Object till = new Till(), stockroom = new Stockroom();
        new Thread(() -> useBoth(till, stockroom), "sell").start();
        new Thread(() -> useBoth(stockroom, till), "refund").start();
    }

    static void useBoth(Object first, Object second) {
        while (true) {
            synchronized (first) {
                synchronized (second) {
                    takeOrder();
                }
            }
        }
    }

    /** One order in twenty stays open for a while. */
    static void trade() {
        for (int i = 0; i < 40_000_000; i++) open[i % 20 == 0 ? i / 20 % open.length : 0] = takeOrder();
    }
}
