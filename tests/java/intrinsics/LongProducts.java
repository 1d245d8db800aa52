// The array that a long multiplication allocates for its product survives the collections that pass meanwhile.
// modes: default
// flags: -Xmx64m -XX:G1HeapRegionSize=4m
import java.math.BigInteger;

public class LongProducts {
    static volatile boolean isDone;

    public static void main(String[] args) throws InterruptedException {
        // Under 80 words, the library leaves even a huge partner whole.
        BigInteger small = BigInteger.ONE.shiftLeft(79 * 32).subtract(BigInteger.ONE);
        BigInteger huge = BigInteger.ONE.shiftLeft(400_000 * 32).subtract(BigInteger.ONE);
        BigInteger expected = huge.shiftLeft(79 * 32).subtract(huge);
        Thread collector = new Thread(() -> {
            for (int i = 0; i < 20; i++) {
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
            }
            isDone = true;
        });
        collector.start();
        boolean isRight = true;
        while (!isDone) isRight &= huge.multiply(small).equals(expected);
        System.out.println(isRight);
    }
}
