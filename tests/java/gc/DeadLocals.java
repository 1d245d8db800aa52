// Catches imprecise frame scanning. Two of these arrays do not fit in the heap, so each must be freed once its
// local is overwritten, its operand is popped or its frame is gone, whatever bits stay behind on the stack.
// flags: -Xmx120m
// modes: interpreted quick compiled
// timeout: 120
import java.lang.ref.WeakReference;

public class DeadLocals {
    static WeakReference<byte[]> last;

    static byte[] big() {
        byte[] array = new byte[64 << 20];
        last = new WeakReference<>(array);
        return array;
    }

    static boolean freed() {
        System.gc();
        return last.get() == null;
    }

    static boolean overwrittenByInt() {
        {
            byte[] array = big();
        }
        int a = 0;
        System.gc();
        return last.get() == null;
    }

    static boolean underEitherHalfOfLong(boolean second) {
        if (second) {
            int first = 1;
            byte[] array = big();
        } else {
            byte[] array = big();
        }
        long wide = 0;
        return freed();
    }

    static void consume(long padding, byte[] array, int number) { }

    static int divide(int a, int b) { return a / b; }

    static boolean poppedOperand() {
        consume(0, big(), 0);
        return freed();
    }

    static boolean operandDroppedByException() {
        try {
            consume(0, big(), divide(1, 0));
            return false;
        } catch (ArithmeticException e) {
            return freed();
        }
    }

    static void leaveBehind() {
        byte[] a = big(), b = a, c = a, d = a;
    }

    static boolean notYetAssigned() {
        Object a, b, c, d;
        boolean result = freed();
        a = b = c = d = null;
        return result;
    }

    static boolean stillInUse() {
        byte[] array = big();
        return freed() || array != last.get();
    }

    public static void main(String[] args) {
        System.out.println("overwritten by an int: " + overwrittenByInt());
        System.out.println("under a long: " + underEitherHalfOfLong(false) + " " + underEitherHalfOfLong(true));
        System.out.println("popped operand: " + poppedOperand());
        System.out.println("operand dropped by an exception: " + operandDroppedByException());
        leaveBehind();
        System.out.println("left by an earlier frame: " + notYetAssigned());
        System.out.println("freed while in use: " + stillInUse());
    }
}
