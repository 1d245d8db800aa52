// modes: quick compiled
// kiln: -XX:CompileThreshold=1000 -XX:CompileThresholdScaling=0.2
// kiln: -Xlog:jit+optimisation:stderr
// kiln: -XX:CompileCommand=exclude,Drill::* -XX:CompileCommand=exclude,*::applyAsLong
// stderr: Escapes::plain .*removed-allocations=
// stderr: Escapes::matrix .*removed-allocations=3
// stderr: Escapes::box .*removed-allocations=
// stderr: Escapes::iterator .*removed-allocations=
// stderr: Escapes::sometimes .*moved-allocations=
// stderr: Escapes::either .*merged-allocations=
// stderr: Escapes::running .*merged-allocations=
// stderr: Escapes::boxedSum .*merged-allocations=
// stderr: Escapes::fromOld .*peeled=
// stderr: Escapes::locked .*removed-locks=
// stderr: Escapes::adjacent .*joined-locks=
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Escape analysis. An odd input leaves compiled code while the objects are virtual. */
public class Escapes {
    record Point(long x, long y) {
        Point plus(long dx, long dy) { return new Point(x + dx, y + dy); }
    }

    static final class Cell {
        long value;

        synchronized void add(long amount) { value += amount; }
    }

    static Object sink;
    static Point origin = new Point(1, 2);
    static final Cell SHARED = new Cell();
    static final List<Integer> LIST = new ArrayList<>(List.of(1, 2, 3, 4, 5));

    static long plain(int x) {
        Point[] pair = {new Point(x, 2), new Point(3, x)};
        if (x < 0) sink = pair;
        return pair[0].x * pair[1].y + (sink == pair ? 1 : 0);
    }

    static long matrix(int x) {
        long[][] cells = new long[2][2];
        cells[0][1] = x;
        cells[1][0] = 3;
        if (x < 0) return Arrays.deepHashCode(cells) + (cells[0] == cells[1] ? 1 : 0);
        return cells[0][1] * cells[1][0] + cells[1][1];
    }

    static long rows(int x) {
        try {
            sink = x == -2 ? new int[0][x] : x % 5 == 4 ? new int[2][-3] : new String[2][3][x % 7][];
        } catch (NegativeArraySizeException refused) {
            return refused.getMessage().hashCode();
        }
        return Arrays.deepToString((Object[]) sink).hashCode() + sink.getClass().getName().length();
    }

    static long box(int x) {
        Integer boxed = x * 5;
        if (x < 0) return boxed == Integer.valueOf(x * 5) ? 1 : 0;
        return boxed + 1;
    }

    static long iterator(int x) {
        long sum = 0;
        for (int item : LIST) {
            if (x < 0) LIST.add(x);
            sum += item * x;
        }
        return sum;
    }

    static long sometimes(int x) {
        Cell cell = new Cell();
        cell.value = x;
        if (x % 8 == 0) {
            sink = cell;
            cell.value++;
            return ((Cell) sink).value;
        }
        return cell.value * 2;
    }

    static long either(int x) {
        Point p = x % 2 == 0 ? new Point(x, 1) : new Point(2, x);
        if (x < 0) sink = p;
        return p.x * 100 + p.y + (sink == p ? 1 : 0);
    }

    static long running(int x) {
        Point sum = new Point(0, x);
        for (int i = 0; i < 20; i++) {
            if (i % 3 != 0) sum = sum.plus(i, 1);
            if (i == -x && i > 0) return sum.toString().hashCode();
        }
        return sum.x * sum.y;
    }

    /** Two names for one object: neither may become a copy. */
    static long aliased(int x) {
        Cell current = new Cell(), previous = new Cell();
        for (int i = 0; i < 12; i++) {
            previous = current;
            if ((x + i) % 3 == 0) current = new Cell();
            current.value += i;
            previous.value += 100;
        }
        return current.value * 1000 + previous.value + (current == previous ? 1 : 0);
    }

    static long boxedSum(int x) {
        Long sum = 0L;
        for (int i = 0; i < 20; i++) sum += 1000 / (x + i + 1);
        return sum;
    }

    static long fromOld(int x) {
        Point p = origin;
        for (int i = 0; i < x; i++) p = p.plus(i, 2);
        return p.x * p.y + (x < 0 && p == origin ? 1 : 0);
    }

    static long locked(int x) {
        Cell cell = new Cell();
        synchronized (cell) {
            cell.add(x);
            if (x < 0) return Thread.holdsLock(cell) ? cell.value : 0;
        }
        return cell.value;
    }

    static long adjacent(int x) {
        SHARED.add(x);
        SHARED.add(1);
        return SHARED.value;
    }

    public static void main(String[] args) {
        Drill.run("plain", Escapes::plain, -1);
        Drill.run("matrix", Escapes::matrix, -1);
        Drill.run("rows", Escapes::rows, -1, -2);
        Drill.run("box", Escapes::box, -1, -100);
        Drill.run("iterator", Escapes::iterator, -1);
        Drill.run("sometimes", Escapes::sometimes, -8);
        Drill.run("either", Escapes::either, -1, -2);
        Drill.run("running", Escapes::running, -7);
        Drill.run("aliased", Escapes::aliased, -1);
        Drill.run("boxedSum", Escapes::boxedSum, -5);
        Drill.run("fromOld", Escapes::fromOld, -1);
        Drill.run("locked", Escapes::locked, -1);
        Drill.run("adjacent", Escapes::adjacent, -1);
    }
}
