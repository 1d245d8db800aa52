// Catches a leak in the old generation. Cycles of objects live long enough to be promoted and then die, a dozen
// heaps' worth in all, among sparse long-term survivors that keep old regions from becoming wholly free.
// flags: -Xmx64m -Xmn4m
// modes: default
// slow: interpreted compiled
// timeout: 300
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

public class OldGarbage {
    static final class Cell {
        final int[] values;
        Cell other;

        Cell(int n) {
            values = new int[20 + n % 150];
            values[values.length - 1] = n;
        }

        int value() { return values[values.length - 1]; }
    }

    public static void main(String[] args) {
        ArrayDeque<Cell> window = new ArrayDeque<>();
        List<Cell> survivors = new ArrayList<>();
        long checksum = 0;
        for (int n = 1; n <= 1_000_000; n++) {
            Cell cell = new Cell(n);
            cell.other = new Cell(n * 7);
            cell.other.other = cell;
            window.add(cell);
            if (window.size() > 20_000) {
                Cell old = window.remove();
                checksum = checksum * 31 + old.other.value() + old.other.other.value();
                if (n % 200 == 0) survivors.add(old);
            }
            if (n % 250_000 == 0) {
                long kept = survivors.stream().mapToLong(c -> c.other.value()).sum();
                System.out.println(n + " " + checksum + " survivors " + survivors.size() + " " + kept);
            }
        }
    }
}
