// Each pause is logged with its cause and the time to reach it, though another thread is in a loop with no call.
// stock: no
// modes: default
// flags: -Xlog:safepoint
// stdout: \[safepoint\] Safepoint "\w+", Time since last: \d+ ns, Reaching safepoint: [1-9]\d* ns, At safepoint: \d+ ns, Total: \d+ ns
public class SafepointLog {
    static volatile boolean isDone;
    static volatile long turns;

    public static void main(String[] args) throws InterruptedException {
        Thread spinner = new Thread(() -> {
            while (!isDone) turns++;
        });
        spinner.start();
        while (turns < 1_000_000) Thread.sleep(1);
        System.gc();
        isDone = true;
        spinner.join();
    }
}
