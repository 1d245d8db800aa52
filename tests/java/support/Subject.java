import java.util.Arrays;

/** The base of generated programs: the state that they work on, and the drill that makes them hot and then surprises them. */
public abstract class Subject {
    static final int[] ODD_INPUTS = {40, 77, -1, 255, 16, Integer.MIN_VALUE, 41, Integer.MAX_VALUE, -128, 65536, 39, 100, 33, -40};

    boolean[] booleans;
    byte[] bytes;
    short[] shorts;
    char[] chars;
    int[] ints, others;
    long[] longs;
    float[] floats;
    double[] doubles;
    int[][] grid;
    /** At first within every array; always small enough to count to. */
    int bound;

    /** What pause() does: see jit/Generated/Interrupter.java. */
    static Runnable interruption;

    private long noise, digest;

    abstract long run(int n);

    /** How often each usual input is given: enough for even a short program to reach the top tier. */
    abstract int repeats();

    /** What the calls of run() have left, beside their results and the arrays. */
    long residue() {
        return 0;
    }

    /** A place where the program may be interrupted, in ways that change none of its results. */
    static void pause() {
        if (interruption != null) interruption.run();
    }

    /** Each argument names a program. Prints a line for each. */
    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            try {
                ((Subject) Class.forName(name).getDeclaredConstructor().newInstance()).drill();
            } catch (ClassNotFoundException | VerifyError | ClassFormatError e) {
                System.out.println(name + " is refused");
                e.printStackTrace();
            }
        }
    }

    void drill() {
        // For a VM whose AOT cache was trained on the usual inputs: it meets the unusual ones first, and often.
        if (Boolean.getBoolean("subject.otherInputs"))
            for (int i = 0; i < 160; i++) call(i, i % 4 == 3 ? ODD_INPUTS[i / 4 % ODD_INPUTS.length] : 40 - i % 24, 42, i % 16 == 0);
        for (int i = 0; i < 320; i++) call(i, i & 15, 40, false);
        surprise();
        for (int i = 0; i < 320; i++) call(i, i * 7 % 48 - 4, 40 + i % 3, i % 24 == 8);
        surprise();
        System.out.println(getClass().getName() + " " + digest);
    }

    /** One thing at a time at first, since the code is given up after a few failed speculations. */
    private void surprise() {
        call(0, 14, 25, false);
        call(0, 15, 40, true);
        for (int i = 0; i < ODD_INPUTS.length; i++) call(0, ODD_INPUTS[i], i % 3 == 2 ? i : 40, i % 2 == 1);
    }

    private void call(int round, int n, int length, boolean overlaps) {
        if (round % 8 == 0) refill(length, overlaps);
        if (n == 255) others = null;
        bound = Math.max(-3, Math.min(n, 30) + 16);
        for (int i = round == 0 ? 1 : repeats(); i > 0; i--) {
            try {
                note(run(n));
            } catch (RuntimeException e) {
                note(e.getClass().getName().hashCode());
            }
        }
        note(Arrays.hashCode(ints) ^ Arrays.hashCode(others) * 3 ^ Arrays.hashCode(bytes) ^ Arrays.hashCode(longs));
        note(Arrays.hashCode(shorts) ^ Arrays.hashCode(chars) * 3 ^ Arrays.hashCode(floats) ^ Arrays.hashCode(doubles));
        note(Arrays.hashCode(booleans) ^ residue());
        for (int[] row : grid) note(Arrays.hashCode(row));
    }

    private void note(long value) {
        digest = mix(digest, value);
    }

    static long mix(long hash, long value) {
        return Long.rotateLeft(hash, 7) * 31 + value;
    }

    /** Of any magnitude. */
    private long next() {
        noise = noise * 6364136223846793005L + 1442695040888963407L;
        return noise >> (noise >>> 20);
    }

    private void refill(int length, boolean overlaps) {
        booleans = new boolean[length];
        bytes = new byte[length];
        shorts = new short[length];
        chars = new char[length];
        ints = new int[length];
        others = overlaps ? ints : new int[length];
        longs = new long[length];
        floats = new float[length];
        doubles = new double[length];
        grid = new int[][] {new int[length], ints, new int[length], new int[40]};
        for (int i = 0; i < length; i++) {
            booleans[i] = next() < 0;
            bytes[i] = (byte) next();
            shorts[i] = (short) next();
            chars[i] = (char) next();
            ints[i] = (int) next();
            others[i] = (int) next() % 40;
            longs[i] = next();
            floats[i] = (short) next() / 8f;
            doubles[i] = next() / 3.0;
        }
    }
}
