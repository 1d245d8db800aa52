// Every form of a helpful NullPointerException message, for code without names for its locals.
// javac: -g:none
import java.util.List;
import java.util.function.Supplier;

public class NullMessages {
    static NullMessages shared;
    static int[][][][][][][] deep = new int[1][1][1][1][1][1][];
    NullMessages next;
    long[] longs;
    int index;

    interface Action { void run() throws Throwable; }

    static void show(Action action) {
        try {
            action.run();
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    static NullMessages none(Object a, StringBuilder[] b, String c, long d, List<?> e) { return null; }

    static int zero() { return 0; }

    void parameters(long wide, int[] array, Object other, int choice) {
        if (choice == 0) array[0]++;
        if (choice == 1) next.next = null;
        other = null;
        if (choice == 2) other.hashCode();
        ((String) other).length();
    }

    static void inLoop(Object argument) {
        for (int i = 0; ; i++) {
            argument.toString();
            argument = null;
        }
    }

    static void inHandler(Object argument) {
        argument = null;
        try {
            throw new Exception();
        } catch (Exception e) {
            argument.toString();
        }
    }

    public static void main(String[] args) {
        NullMessages ring = new NullMessages();
        ring.next = ring;
        for (int i = 0; i < 4; i++) {
            int choice = i;
            show(() -> new NullMessages().parameters(0, null, "", choice));
        }
        show(() -> inLoop(""));
        show(() -> inHandler(""));
        show(() -> shared.index++);
        show(() -> ring.longs[0] = 1);
        show(() -> ring.next.next.next.next.next.next.longs[0]++);
        show(() -> deep[0][0][0][0][0][0][0]++);
        show(() -> deep[zero()][ring.index][ring.index * 2][0][0][0].clone());
        show(() -> (new Object[400][])[300][0].toString());
        show(() -> (new String[1])[(new int[1])[0]].length());
        show(() -> none(null, null, null, 0, null).index++);
        show(() -> (args.length > 0 ? ring : shared).index++);
        show(() -> ((Supplier<boolean[]>) () -> null).get()[0] = true);
        show(() -> ((char[]) null)[0]++);
        show(() -> System.out.println(((double[]) null).length));
        show(() -> { throw null; });
        show(() -> { synchronized (shared) { zero(); } });
        show(() -> { throw new NullPointerException(); });
        show(() -> ((Supplier<Object>) shared::toString).get());
        show(() -> ((java.util.function.Function<String, Integer>) String::length).apply(null));
        show(() -> System.arraycopy(null, 0, args, 0, 0));
    }
}
