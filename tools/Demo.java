/** Draws the Mandelbrot set again and again, to show what compiling a hot method is worth. */
public class Demo {
    private static final int SIDE = 400;
    private static final int ROUNDS = 6;

    static int escapeTime(double real, double imaginary) {
        double x = 0;
        double y = 0;
        int steps = 0;
        for (; steps < 255 && x * x + y * y <= 4; steps++) {
            double next = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = next;
        }
        return steps;
    }

    static long draw() {
        long checksum = 0;
        for (int row = 0; row < SIDE; row++) {
            for (int column = 0; column < SIDE; column++) {
                checksum += escapeTime(3.0 * column / SIDE - 2, 2.0 * row / SIDE - 1);
            }
        }
        return checksum;
    }

    public static void main(String[] args) {
        System.out.println(System.getProperty("java.vm.name") + ", " + System.getProperty("java.vm.info"));
        for (int round = 1; round <= ROUNDS; round++) {
            long start = System.nanoTime();
            long checksum = draw();
            System.out.printf("  round %d: %6.1f ms, checksum %d%n", round, (System.nanoTime() - start) / 1e6, checksum);
        }
    }
}
