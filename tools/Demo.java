/** Draws the Mandelbrot set again and again, to show what compiling a hot method is worth. */
public class Demo {
    private static final int SIDE = 300;
    private static final int ROUNDS = 6;

    record Complex(double real, double imaginary) {
        Complex plus(Complex other) {
            return new Complex(real + other.real, imaginary + other.imaginary);
        }

        Complex squared() {
            return new Complex(real * real - imaginary * imaginary, 2 * real * imaginary);
        }

        double norm() {
            return real * real + imaginary * imaginary;
        }
    }

    static int escapeTime(Complex point) {
        int steps = 0;
        for (Complex z = new Complex(0, 0); steps < 255 && z.norm() <= 4; steps++) {
            z = z.squared().plus(point);
        }
        return steps;
    }

    static long draw() {
        long checksum = 0;
        for (int row = 0; row < SIDE; row++) {
            for (int column = 0; column < SIDE; column++) {
                checksum += escapeTime(new Complex(3.0 * column / SIDE - 2, 2.0 * row / SIDE - 1));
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
