import java.lang.ref.Reference;

/** Holds 1234 tickets and a lock, collects once, and waits for its input to end. */
public class Target {
    record Ticket(int number) {}

    public static void main(String[] args) throws Exception {
        Ticket[] tickets = new Ticket[1234];
        for (int i = 0; i < tickets.length; i++) tickets[i] = new Ticket(i);
        int sum = 0;
        for (int i = 0; i < 100_000; i++) sum += tickets[i % tickets.length].number();
        System.gc();
        synchronized (tickets) {
            System.out.println("ready " + sum);
            System.in.read();
        }
        Reference.reachabilityFence(tickets);
    }
}
