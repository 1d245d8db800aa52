import java.util.Random;

/** Sums up many results in one printed line, using none of the library's methods that have a routine. */
public final class Tally {
    public static final Random RANDOM = new Random(17);

    private static long sum;
    private static int count;

    public static void add(long value) {
        sum = (sum + value + 1) * 0x9e3779b97f4a7c15L;
        sum ^= sum >>> 29;
        count++;
    }

    public static void add(Object value) {
        if (value instanceof byte[] array) for (byte element : array) add(element);
        else if (value instanceof char[] array) for (char element : array) add(element);
        else if (value instanceof short[] array) for (short element : array) add(element);
        else if (value instanceof int[] array) for (int element : array) add(element);
        else if (value instanceof long[] array) for (long element : array) add(element);
        else if (value instanceof boolean[] array) for (boolean element : array) add(element ? 1 : 0);
        else if (value instanceof Number number) add(number.longValue());
        else for (int i = 0, end = String.valueOf(value).length(); i < end; i++) add(String.valueOf(value).charAt(i));
    }

    public static void print(String title) {
        System.out.println(title + ": " + count + " values, " + Long.toHexString(sum));
        sum = count = 0;
    }

    public static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
