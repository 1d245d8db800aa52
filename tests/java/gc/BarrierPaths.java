// Catches a way of storing a reference that lacks its write barriers. Each token has exactly one strong
// reference, which is moved about an old table by one mechanism at a time while collections run.
// flags: -Xmx64m -Xmn4m -XX:+ExplicitGCInvokesConcurrent
// flags: -Xmx40m -XX:InitiatingHeapOccupancyPercent=0
// modes: default quick compiled
// slow: interpreted
// timeout: 300
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import sun.misc.Unsafe;

public class BarrierPaths {
    static final int ROWS = 8192, WIDTH = 8, MOVES = 150_000;

    record Token(int id, int[] proof) {
        Token(int id) { this(id, new int[] {id, ~id}); }
    }

    static final class Row implements Cloneable {
        Object[] cells = new Object[WIDTH];

        Row copy() throws CloneNotSupportedException { return (Row) clone(); }
    }

    /** Puts a value in a cell and returns what was there. */
    interface Exchange {
        Object apply(int row, int cell, Object value) throws Throwable;
    }

    static final Row[] table = new Row[ROWS];
    static final int[] model = new int[ROWS * WIDTH];
    static final VarHandle CELL = MethodHandles.arrayElementVarHandle(Object[].class);
    static volatile Object sink;

    static Object swap(Object[] cells, int c, Object value) {
        Object old = cells[c];
        cells[c] = value;
        return old;
    }

    static Map<String, Exchange> mechanisms() throws Exception {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        Unsafe unsafe = (Unsafe) theUnsafe.get(null);
        long base = Unsafe.ARRAY_OBJECT_BASE_OFFSET, scale = Unsafe.ARRAY_OBJECT_INDEX_SCALE;
        Field field = Row.class.getDeclaredField("cells");
        MethodHandle setter = MethodHandles.lookup().unreflectSetter(field);
        Map<String, Exchange> all = new LinkedHashMap<>();
        all.put("aastore", (r, c, v) -> swap(table[r].cells, c, v));
        all.put("arraycopy", (r, c, v) -> {
            Object[] buffer = {v, null};
            System.arraycopy(table[r].cells, c, buffer, 1, 1);
            System.arraycopy(buffer, 0, table[r].cells, c, 1);
            return buffer[1];
        });
        all.put("checked arraycopy", (r, c, v) -> {
            if (!(table[r].cells instanceof Token[])) {
                table[r].cells = Arrays.copyOf(table[r].cells, WIDTH, Token[].class);
            }
            Object old = table[r].cells[c];
            try { // the first element is stored, the second is refused
                System.arraycopy(new Object[] {v, ""}, 0, table[r].cells, c, c == 0 && r % 16 == 0 ? 2 : 1);
            } catch (ArrayStoreException expected) {
                sink = null;
            }
            return old;
        });
        all.put("clone", (r, c, v) -> {
            table[r] = table[r].copy();
            return swap(table[r].cells = table[r].cells.clone(), c, v);
        });
        all.put("VarHandle getAndSet", (r, c, v) -> CELL.getAndSet(table[r].cells, c, v));
        all.put("VarHandle compareAndExchange",
                (r, c, v) -> CELL.compareAndExchange(table[r].cells, c, table[r].cells[c], v));
        all.put("Unsafe compareAndSwap", (r, c, v) -> {
            Object old = table[r].cells[c];
            return unsafe.compareAndSwapObject(table[r].cells, base + c * scale, old, v) ? old : null;
        });
        all.put("Unsafe putOrdered", (r, c, v) -> {
            Object old = unsafe.getObject(table[r].cells, base + c * scale);
            unsafe.putOrderedObject(table[r].cells, base + c * scale, v);
            return old;
        });
        all.put("Array.set", (r, c, v) -> {
            Object old = Array.get(table[r].cells, c);
            Array.set(table[r].cells, c, v);
            return old;
        });
        all.put("Field.set and setter handle", (r, c, v) -> {
            Object[] cells = table[r].cells.clone();
            if (c % 2 == 0) field.set(table[r], cells); else setter.invokeExact(table[r], cells);
            return swap(cells, c, v);
        });
        WeakReference<?>[] weak = new WeakReference<?>[model.length];
        all.put("Reference.get", (r, c, v) -> { // revives tokens that are only weakly reachable, if it can
            Token old = (Token) swap(table[r].cells, c, v);
            if (old == null) return null;
            Object twin = weak[old.id] == null ? null : weak[old.id].get();
            if (twin == old) return old;
            weak[old.id] = new WeakReference<>(old);
            return twin == null ? new Token(old.id) : twin;
        });
        return all;
    }

    static long verify() {
        long checksum = 0;
        for (int i = 0; i < model.length; i++) {
            Token token = (Token) table[i / WIDTH].cells[i % WIDTH];
            if (token.id != model[i] || token.proof[1] != ~model[i]) throw new AssertionError("cell " + i);
            checksum = checksum * 31 + token.proof[0];
        }
        return checksum;
    }

    public static void main(String[] args) throws Throwable {
        Arrays.setAll(table, r -> new Row());
        for (int i = 0; i < model.length; i++) table[i / WIDTH].cells[i % WIDTH] = new Token(model[i] = i);
        Thread collector = new Thread(() -> {
            try {
                for (; ; Thread.sleep(100)) System.gc();
            } catch (InterruptedException done) {
                sink = null;
            }
        });
        collector.setDaemon(true);
        collector.start();
        SplittableRandom random = new SplittableRandom(1);
        for (Map.Entry<String, Exchange> entry : mechanisms().entrySet()) {
            Exchange exchange = entry.getValue();
            for (int move = 0; move < MOVES; move++) {
                int a = random.nextInt(model.length), b = (a + 1 + random.nextInt(model.length - 1)) % model.length;
                Token token = (Token) exchange.apply(a / WIDTH, a % WIDTH, null);
                if (move % 16 == 0) token = new Token(token.id);
                exchange.apply(a / WIDTH, a % WIDTH, exchange.apply(b / WIDTH, b % WIDTH, token));
                int id = model[a];
                model[a] = model[b];
                model[b] = id;
                sink = new byte[64];
            }
            System.out.println(entry.getKey() + " " + verify());
        }
        collector.interrupt();
    }
}
