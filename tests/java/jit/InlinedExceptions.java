// modes: default quick compiled
// slow: interpreted
// timeout: 300
/** The first exception out of hot, inlined frames has the right trace, text and handler, and runs its finally blocks. */
public class InlinedExceptions {
    static final int HOT = 45_000_000;
    static final int[] TABLE = {3, 1, 4, 1, 5, 9, 2, 6};
    static long finished;

    static int element(int index) { return TABLE[index]; }
    static int length(String text) { return text.length(); }
    static long quotient(long a, long b) { return a / b; }
    static int unbox(Object value) { return (Integer) value; }

    static int checked(int value) {
        if (value < 0) throw new IllegalArgumentException("negative: " + value);
        return value;
    }

    static int viaElement(int index) { return 1 + element(index); }
    static int viaLength(String text) { return 2 + length(text); }
    static long viaQuotient(long a, long b) { return 3 + quotient(a, b); }
    static int viaUnbox(Object value) { return 4 + unbox(value); }

    static int viaChecked(int value) {
        try {
            return 5 + checked(value);
        } finally {
            finished++;
        }
    }

    /** An explicit exception that is common keeps its full trace in compiled code too. */
    static long common(int value) {
        try {
            return viaChecked(value);
        } catch (IllegalArgumentException e) {
            long lines = 0;
            for (StackTraceElement frame : e.getStackTrace()) lines = lines * 100 + frame.getLineNumber();
            return lines;
        }
    }

    static long round(long sum, int i, int left) {
        int stage = 0;
        try {
            sum += viaElement(left == 4 ? 8 : i & 7);
            stage++;
            sum += viaLength(left == 3 ? null : "text");
            stage++;
            sum += viaQuotient(sum, 7L * (left - 2));
            stage++;
            sum += viaUnbox(left == 1 ? "boxed" : (Object) (i & 63));
            stage++;
        } catch (RuntimeException e) {
            System.out.println("stage " + stage + ", sum " + sum);
            e.printStackTrace(System.out);
        }
        return sum + common((i & 1023) - 1);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < HOT; i++) sum = round(sum, i, HOT - i) % 1_000_000_007;
        System.out.println(sum + " " + finished);
    }
}
