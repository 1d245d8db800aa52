import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

public class Crowd {
    public static void main(String[] args) throws InterruptedException {
        Semaphore gate = new Semaphore(0);
        List<Thread> threads = new ArrayList<>();
        try {
            for (;;) {
                Thread thread = new Thread(gate::acquireUninterruptibly);
                thread.start();
                threads.add(thread);
            }
        } catch (OutOfMemoryError error) {
            System.out.println(error.getMessage());
        }
        gate.release(threads.size());
        for (Thread thread : threads) thread.join();
        System.out.println("started " + (threads.size() >= 300 ? "hundreds" : threads.size()));
        new Thread(() -> System.out.println("started another")).start();
    }
}
