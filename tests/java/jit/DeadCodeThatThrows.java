// modes: default quick compiled
// slow: interpreted
// timeout: 300
/** An operation whose result is unused can be removed, but its exception cannot. */
public class DeadCodeThatThrows {
    static final int HOT = 10_000_000;
    static final int[] FOUR = new int[4];
    int field;

    static void array(int n) { long[] unused = new long[n]; }
    static void emptyMatrix(int n) { Object unused = new byte[0][n]; }
    static void lengthOnly(int n) { int unused = new char[n].length * 0; }
    static void division(int n) { int unused = 0 / (n + 1); }
    static void remainder(long n) { long unused = (n + 1) % (n + 1); }
    static void load(int n) { int unused = FOUR[n]; }
    static void field(DeadCodeThatThrows object) { int unused = object.field; }
    static void emptyCall(DeadCodeThatThrows object) { object.nothing(); }
    static void cast(Object value) { String unused = (String) value; }
    static void store(Object value) { Object[] unused = new String[1]; unused[0] = value; }
    static void lock(Object value) { synchronized (value) {} }

    private void nothing() {}

    /** Every operation throws when n is -1, and none does for 0 to 3. */
    static String attempt(int operation, int n, DeadCodeThatThrows object, Object value) {
        try {
            switch (operation) {
                case 0 -> array(n);
                case 1 -> emptyMatrix(n);
                case 2 -> lengthOnly(n);
                case 3 -> division(n);
                case 4 -> remainder(n);
                case 5 -> load(n);
                case 6 -> field(object);
                case 7 -> emptyCall(object);
                case 8 -> cast(value);
                case 9 -> store(value);
                default -> lock(object);
            }
            return null;
        } catch (RuntimeException e) {
            return e.getClass().getName();
        }
    }

    public static void main(String[] args) {
        DeadCodeThatThrows object = new DeadCodeThatThrows();
        int[] thrown = new int[11];
        for (int period : new int[] {HOT, 1000}) { // First a lone fault, then faults that the compiler has seen.
            for (int i = 1; i <= HOT; i++) {
                boolean bad = i % period == 0;
                for (int operation = bad ? 0 : i % 11, last = bad ? 10 : operation; operation <= last; operation++) {
                    String fault = attempt(operation, bad ? -1 : i & 3, bad ? null : object, bad ? object : "text");
                    if (fault != null) thrown[operation]++;
                    if (i == HOT) System.out.println(operation + " " + fault + " " + thrown[operation]);
                }
            }
        }
    }
}
