import java.util.concurrent.atomic.AtomicInteger;

public class Embedded {
    static final AtomicInteger calls = new AtomicInteger();
    static final AtomicInteger daemons = new AtomicInteger();

    static Object work() {
        calls.incrementAndGet();
        return new byte[1000];
    }

    static void arrive(String name) {
        Thread current = Thread.currentThread();
        if (!current.getName().equals(name) || !current.getThreadGroup().getName().equals("main"))
            System.out.println("wrong thread " + current);
        if (current.isDaemon()) daemons.incrementAndGet();
    }

    static void fail() { throw new IllegalStateException("left pending"); }

    static void finish() {
        System.out.println(calls + " calls, " + daemons + " daemons, " + Thread.activeCount() + " left");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread main = Thread.currentThread();
        new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("last thread");
        }).start();
    }
}
