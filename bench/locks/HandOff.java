// bench: -Dbench.iterations=15 -Dsize=4000
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;

/** Each object is locked by the thread that makes it and then by another: the worst case for a bias. */
public class HandOff {
    static final int BATCH = 1000;

    static final class Message {
        private long value;

        synchronized void set(long value) { this.value = value; }
        synchronized long get() { return value; }
    }

    static long consume(BlockingQueue<Message[]> queue, int batches) throws InterruptedException {
        long sum = 0;
        for (int i = 0; i < batches; i++)
            for (Message message : queue.take()) sum += message.get();
        return sum;
    }

    static long run(int batches) throws Exception {
        BlockingQueue<Message[]> queue = new ArrayBlockingQueue<>(64);
        FutureTask<Long> consumer = new FutureTask<>(() -> consume(queue, batches));
        new Thread(consumer).start();
        for (int i = 0; i < batches; i++) {
            Message[] batch = new Message[BATCH];
            for (int k = 0; k < BATCH; k++) (batch[k] = new Message()).set(i + k);
            queue.put(batch);
        }
        return consumer.get();
    }

    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> run(Integer.getInteger("size", 10)));
    }
}
