import java.util.Arrays;

/**
 * Times the gaps between small operations. The p99 is the wait that a request arriving at a random instant
 * exceeds one time in a hundred, so a pause weighs as much as it lasts.
 */
public final class Stalls {
    private long[] gaps = new long[4096]; // those over 0.1 ms
    private int count;
    private long last, total, max;

    public void resume() { last = System.nanoTime(); }

    public void tick() {
        long now = System.nanoTime(), gap = now - last;
        last = now;
        total += gap;
        max = Math.max(max, gap);
        if (gap <= 100_000) return;
        if (count == gaps.length) gaps = Arrays.copyOf(gaps, count * 2);
        gaps[count++] = gap;
    }

    public void report() {
        long low = 0, high = max;
        while (low < high) {
            long wait = (low + high) / 2, longer = 0;
            for (int i = 0; i < count; i++) longer += Math.max(0, gaps[i] - wait);
            if (longer > total / 100) low = wait + 1; else high = wait;
        }
        System.err.println("stall p99 " + low / 1000 + " max " + max / 1000);
    }
}
