public class CompiledCalls {
    // In C these four return their argument, so the bits above their results are not zero.
    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native short asShort(long bits);
    static native float mix(int a, float b, long c, double d, byte e);
    static native double wide(int a, int b, int c, int d, long e, double f, int[] g, float h, Object i);
    static native long sum(long a, long b, long c, long d);
    /** Calls back, and then gives the receiver, `a` or `b`. */
    native Object pick(long which, Object a, double unused, Object b);
    static native int failIfOdd(int value);
    // Leaves, which are called with no change of state.
    native int countNulls(Object a, long b, long c, long d, long e, Object f);
    /** Never ends until another thread has collected, and so must not be taken for a bounded one. */
    static native void spin(boolean waits);
    static native void endSpin();
    static native boolean isSpinning();
    static native int version();
    static native void rebind(int version);

    static class Base {
        int extra() { return 0; }
    }

    static class Late extends Base {
        int extra() { return 1000; }
    }

    static Base base = new Base();
    static boolean isLast;
    static Object garbage;

    static void callBack() throws Exception {
        garbage = new byte[2000];
        if (!isLast) return;
        base = (Base) Class.forName("CompiledCalls$Late").getDeclaredConstructor().newInstance();
        System.gc();
        for (StackTraceElement frame : new Throwable().getStackTrace()) System.out.println(frame);
    }

    static double scalars(int i, int[] array) {
        long bits = i * 0x9e3779b97f4a7c15L;
        return (asBoolean(bits & ~0xfeL) ? 1 : 0) + asByte(bits) + asChar(bits) + asShort(bits) + sum(i, 2, 3, -4L * i)
                + mix(i, 0.5f, -i, 2.5, (byte) -3) + wide(1, 2, 3, i, 5, 6.5, array, 7.5f, i % 2 == 0 ? null : array);
    }

    static String references(int i) {
        CompiledCalls receiver = new CompiledCalls();
        int[] a = {i};
        long kept = i * 3L;
        Object picked = receiver.pick(i % 3, a, 0.5, i % 2 == 0 ? null : "b");
        return (picked == receiver ? "receiver" : picked == a ? "a" + a[0] : picked) + " " + (kept + base.extra());
    }

    static long caught(int i) {
        long kept = i * 5L;
        try {
            return failIfOdd(i) + kept;
        } catch (ArithmeticException e) {
            return -kept;
        }
    }

    static int leaves(int i, boolean waits) {
        spin(waits);
        return new CompiledCalls().countNulls(i % 2 == 0 ? null : new int[1], 1, 2, 3, i, i % 3 == 0 ? null : "f");
    }

    static int bound() {
        return version();
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("calls");
        for (int i = 0; i < 100_000; i++) {
            Tally.add(Double.doubleToLongBits(scalars(i, new int[i % 4])));
            Tally.add(references(i));
            Tally.add(caught(i));
            Tally.add(leaves(i, false));
            Tally.add(bound());
        }
        Tally.print("calls");
        Thread spinner = new Thread(() -> leaves(0, true));
        spinner.start();
        while (!isSpinning()) Thread.sleep(1);
        System.gc();
        System.out.println(spinner.getStackTrace()[0]);
        endSpin();
        isLast = true;
        System.out.println(references(1));
        for (int version : new int[] {2, 0}) {
            rebind(version);
            System.out.println("version " + bound());
        }
    }
}
