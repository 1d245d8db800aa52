// modes: compiled quick
// kiln: -Xlog:jit+optimisation:stderr
// kiln: -XX:CompileCommand=exclude,Drill::* -XX:CompileCommand=exclude,*::applyAsLong
// kiln: -XX:CompileCommand=dontinline,Hazards::opaque
// stderr: Hazards::lockedAfterMove .*removed-allocations=
// stderr: Hazards::castElement .*hoisted=
// stderr: Hazards::storedElement .*removed-allocations=
// stderr: Hazards::castThenStore .*hoisted=
/** Shapes in which one optimisation hides from the next what it must respect. */
public class Hazards {
    static final class Cell {
        long value;
        Cell next;
    }

    interface Marked {}

    static class Link {
        Object next;
    }

    static final class MarkedLink extends Link implements Marked {}

    static final class OtherLink extends Link implements Marked {}

    /** Has numbers where a Link has its reference. */
    static final class Impostor implements Marked {
        int first = -8, second = -8;
    }

    static Object sink;
    static int calls;
    static final Object[][] ARRAYS = {
        new MarkedLink[] {new MarkedLink()}, new Impostor[] {new Impostor()}, new OtherLink[] {new OtherLink()}};
    static final Object[] THINGS = {new String[1], "text", new CharSequence[1], 5};

    static void opaque() { calls++; }

    /** The cell is first moved to its store in another object, and that one goes only in the next round. */
    static long lockedAfterMove(int x) {
        Cell cell = new Cell(), inner = new Cell(), outer = new Cell();
        cell.value = x;
        outer.next = inner;
        opaque();
        outer.next.next = cell;
        synchronized (cell) {
            if (x % 8 == 0) {
                sink = cell;
                return Thread.holdsLock(sink) ? 1 : 0;
            }
        }
        return cell.value;
    }

    /** Both objects flow into one phi, and one may be stored in the other. */
    static long storedInKin(int x) {
        Cell first = x % 2 == 0 ? new Cell() : new Cell(), second = x % 3 == 0 ? new Cell() : new Cell(), chosen;
        first.value = x;
        if (x % 5 != 0) {
            if (x % 16 == 1) {
                first.next = second;
                opaque();
            }
            chosen = first;
        } else {
            chosen = second;
        }
        opaque();
        return chosen.value;
    }

    /** The second load is the first over again, but only the cast makes its value a Link. */
    static long castElement(int x) {
        Object[] array = ARRAYS[x & 1];
        long sum = 0;
        for (int i = 0; i < 20; i++)
            if (array[0] != null && array instanceof Link[] links) sum += links[0].next instanceof Link ? 1 : 2;
        return sum;
    }

    /** The array is already known to be of a type that is unrelated to the cast's. */
    static long castAcross(int x) {
        if (!(ARRAYS[Math.abs(x) % 3] instanceof Marked[] marked)) return -1;
        long sum = 0;
        for (int i = 0; i < 20; i++) if (marked instanceof Link[] links) sum += links[0].next instanceof Link ? 1 : 2;
        return sum;
    }

    /** Only the store's check makes the value a Link. */
    static long storedElement(int x) {
        Object value = ARRAYS[x & 1][0];
        if (value == null) return -1;
        long sum = 0;
        for (int i = 0; i < 20; i++) {
            if ((x & 1) + i % 2 == 0) {
                Link[] links = new Link[1];
                ((Object[]) links)[0] = value;
                sum += links[0].next instanceof Link ? 1 : 2;
            }
        }
        return sum;
    }

    /** The object's class is at hand before the cast, but has a component only after it. */
    static long castThenStore(int x) {
        Object thing = THINGS[x & 3];
        long sum = 0;
        for (int i = 0; i < 20; i++)
            if (thing.getClass() == Integer.class) sum++;
            else if (thing instanceof Object[] array) array[0] = "stored";
        return sum;
    }

    public static void main(String[] args) {
        Drill.run("lockedAfterMove", Hazards::lockedAfterMove, -8);
        Drill.run("storedInKin", Hazards::storedInKin, -1);
        Drill.run("castElement", Hazards::castElement, -1);
        Drill.run("castAcross", Hazards::castAcross, -1);
        Drill.run("storedElement", Hazards::storedElement, -1);
        Drill.run("castThenStore", Hazards::castThenStore, -1);
    }
}
