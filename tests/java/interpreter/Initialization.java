// An instruction that has run inside a class's initialiser must still make other threads wait for its end, and
// must still fail once the initialiser has failed.
public class Initialization {
    static int read() { return Slow.value; }
    static int call() { return Slow.value(); }
    static int make() { return new Slow().seen; }
    static int readBroken() { return Broken.value; }

    static final Thread[] OTHERS = {
        new Thread(() -> Results.seen[0] = read()),
        new Thread(() -> Results.seen[1] = call()),
        new Thread(() -> Results.seen[2] = make()),
    };

    static class Results {
        static final int[] seen = new int[3];
    }

    static class Slow {
        static int value = 1;
        final int seen = value;

        static int value() { return value; }

        static {
            for (int i = 0; i < 300; i++) value += (read() + call() + make()) % 2;
            for (Thread other : OTHERS) other.start();
            try {
                Thread.sleep(100);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = 1000;
        }
    }

    static class Broken {
        static int value = 5;

        static {
            if (readBroken() == 5) throw new IllegalStateException();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(read());
        for (Thread other : OTHERS) other.join();
        System.out.println(java.util.Arrays.toString(Results.seen));
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(readBroken());
            } catch (LinkageError e) {
                System.out.println(e.getClass());
            }
        }
    }
}
