public class Settings {
    static final int IEEE = 0x1f80, FLUSHING = IEEE | 0x8040, UPWARD = IEEE | 0x4000, TRAPPING = IEEE & ~0x680;
    static volatile double least = Double.MIN_NORMAL, one = 1, three = 3, zero = 0;

    static native void set(int mode, long gs);
    static native boolean has(int mode, long gs);
    static native boolean keepsAcrossCall(int mode, long gs);

    static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what);
    }

    static void compute() {
        check(Double.doubleToRawLongBits(least / 4) == 1L << 50, "subnormal");
        check(one / three == 0x1.5555555555555p-2, "rounding");
        check(Double.isNaN(zero / zero) && Double.isInfinite(one / zero), "no exceptions");
        check(StrictMath.log(three) == 0x1.193ea7aad030ap0, "the JDK's native code");
        check(String.valueOf(one).length() == 3, "allocation");
    }

    static void work() {
        for (int i = 0; i < 2000; i++) compute();
    }

    static void run() throws Exception {
        work();
        System.loadLibrary("settings");
        work();
        for (int mode : new int[] {FLUSHING, UPWARD, TRAPPING, IEEE}) {
            for (long gs : new long[] {0, 0x5000}) {
                set(mode, gs);
                work();
                check(has(mode, gs), "kept between native methods");
                var child = new java.util.concurrent.FutureTask<Void>(Settings::work, null);
                new Thread(child).start();
                child.get();
                check(keepsAcrossCall(mode, gs), "kept across a call of Java");
                work();
            }
        }
        System.out.println("done");
    }
}
