// modes: default quick compiled
// slow: interpreted
// timeout: 300
/** Loops entered only once, so compiled mid-flight: wide locals, reused slots, held monitors and pending operands. */
public class OsrState {
    static final int HOT = 40_000_000;

    static String mixedLocals(long wide, float single, double real, byte tiny, Object untouched) {
        {
            String earlier = "a reference in the slot that a long takes next";
            wide += earlier.length();
        }
        long steady = wide << 33;
        char letter = '\ufff0';
        boolean flag = false;
        int[] lateArray = null;
        for (int i = 0; i < HOT; i++) {
            wide = (wide * 31 + tiny++ + letter--) % 1_000_000_007;
            real = real * 1.0000001 + single;
            flag ^= (wide & 1) == 0;
            if (i == HOT - 5) lateArray = new int[] {(int) wide};
        }
        return wide + " " + real + " " + steady + " " + tiny + " " + (int) letter + " " + flag + " " + lateArray[0] + untouched;
    }

    synchronized String monitors(Object first, Object second) {
        long sum = 0;
        String during = "";
        try {
            synchronized (first) {
                synchronized (second) {
                    synchronized (first) {
                        for (int i = 0; ; i++) {
                            sum = (sum * 33 + i) % 998_244_353;
                            if (i == HOT - 9) during = held(first, second);
                            if (i == HOT) throw new IllegalStateException();
                        }
                    }
                }
            }
        } catch (IllegalStateException e) {
            return sum + " " + during + ", then " + held(first, second);
        }
    }

    String held(Object first, Object second) {
        return Thread.holdsLock(this) + "/" + Thread.holdsLock(first) + "/" + Thread.holdsLock(second);
    }

    /** The entry point is the inner loop's head, part-way through the outer loop. */
    static long nested() {
        long sum = 0;
        for (long outer = 3; outer > 0; outer--) {
            double scale = 1.0 / outer;
            for (int inner = 0; inner < HOT / 4; inner++) sum = (sum * 7 + (long) (inner * scale)) % 1_000_003;
            sum += outer << 40;
        }
        return sum;
    }

    /** A switch expression runs this loop with two values waiting on the operand stack. */
    static double pendingOperands(long base, int mode) {
        return base * 0.5 + (base - switch (mode) {
            case 0 -> {
                long sum = 0;
                for (int i = 0; i < HOT / 2; i++) sum = (sum * 11 + i) % 1_000_033;
                yield sum;
            }
            default -> 0L;
        });
    }

    public static void main(String[] args) {
        System.out.println(mixedLocals(1L << 20, 0.25f, -1e9, (byte) -100, " kept"));
        OsrState owner = new OsrState();
        System.out.println(owner.monitors(new Object(), OsrState.class) + " " + Thread.holdsLock(owner));
        System.out.println(nested());
        System.out.println(pendingOperands(1L << 40, args.length));
    }
}
