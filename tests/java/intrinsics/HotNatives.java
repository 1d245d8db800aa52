// Natives that compiled code calls directly give the same results, and throw from the same frame, once it is hot.
// modes: interpreted quick compiled
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.Function;

public class HotNatives {
    static class Plain {
        long number = 5;
        Object reference = "kept";

        Object copy() {
            try {
                Plain copy = (Plain) super.clone();
                return (copy != this) + " " + copy.getClass() + copy.number + copy.reference;
            } catch (CloneNotSupportedException e) {
                throw new IllegalStateException(e.getStackTrace()[0].getMethodName());
            }
        }
    }

    static final byte[] DIGITS = {-1, 2, 3};

    static class Copyable extends Plain implements Cloneable {}

    static <T> void test(String title, Function<T, Object> function, T usual, T[] others) {
        for (int i = 0; i < 1500; i++) {
            try {
                Tally.add(function.apply(i < 500 || i % 50 > 0 ? usual : others[i / 50 % others.length]));
            } catch (RuntimeException e) {
                Tally.add(e.getClass().getName() + e.getStackTrace()[0].getMethodName());
            }
        }
        Tally.print(title);
    }

    /** What is read before a copy that fails half-way must not be read again. */
    static Object copyChecking(Object source) {
        String[] target = {"old", "old", "old"};
        String before = target[0];
        try {
            System.arraycopy(source, 0, target, 0, 3);
        } catch (ArrayStoreException e) {
            before += e.getMessage();
        }
        return before + String.join("", target);
    }

    static Object notifyHolding(Object object) {
        synchronized (HotNatives.class) {
            object.notify();
            object.notifyAll();
            return Thread.holdsLock(object) + " " + Thread.holdsLock("another");
        }
    }

    public static void main(String[] args) {
        test("clone", Plain::copy, new Copyable(), new Plain[] {new Plain()});
        test("array clone", long[]::clone, new long[] {1, 2, 3}, new long[][] {null, new long[3000]});
        test("constant array clone", index -> {
            Thread.State[] states = Thread.State.values();
            states[index] = null;
            return Arrays.toString(states) + DIGITS.clone()[index]++;
        }, 1, new Integer[] {0, 9});
        test("arraycopy", HotNatives::copyChecking, new Object[] {"a", "b", "c"},
             new Object[] {new Object[] {"a", 1, "c"}, null, new int[3], new String[2], "text"});
        test("copyOf", (Class<? extends Object[]> type) -> {
            Object[] words = new String[] {"a", "b", "c"};
            return Arrays.toString(Arrays.copyOf(words, 2, type)) + Arrays.toString(Arrays.copyOfRange(words, 1, 5, type))
                + Arrays.copyOf(words, 0, type).getClass();
        }, Object[].class, new Class[] {String[].class, Comparable[].class, Integer[].class, null});
        test("arraycopy from an array that is made late", length -> {
            int[] source = {1, 2, length}, target = new int[length];
            System.arraycopy(source, 0, target, 0, 3);
            return target;
        }, 5, new Integer[] {2});
        test("getLength", Array::getLength, new int[3], new Object[] {null, "text", new Object[0]});
        test("class", (Class<?> type) -> type.getSuperclass() + " " + type.getModifiers(), String.class,
             new Class<?>[] {Object.class, int.class, Runnable.class, Plain[].class, Copyable.class});
        test("notify", HotNatives::notifyHolding, HotNatives.class, new Object[] {"not held"});
        test("caller", unused -> MethodHandles.lookup().lookupClass(), 0, new Integer[] {0});
        long start = System.nanoTime(), wall = System.currentTimeMillis();
        for (int i = 0; i < 1000 || System.currentTimeMillis() < wall + 2; i++) Thread.onSpinWait();
        System.out.println(System.nanoTime() - start > 900_000);
    }
}
