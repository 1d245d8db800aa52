import java.util.Arrays;

public class Main {
    public static void main(String[] args) throws Exception {
        String manner = args[0];
        if (manner.equals("shuffled")) // other addresses, selectors and bits of supertypes
            for (String name : new String[] {"java.util.concurrent.ConcurrentSkipListMap", "Fifth", "Marked", "Point", "Third"})
                Class.forName(name);
        if (manner.equals("extended"))
            new Circle();
        Source[] sources = {new First(), new Second(), new Third(), new Fourth(), new Fifth()};
        int[] numbers = new int[300];
        Arrays.setAll(numbers, i -> i * i);
        Square square = new Square();
        long[] sums = new long[8];
        for (int i = 0; i < (manner.equals("long") ? 20_000 : 2000); i++) {
            sums[0] += Work.allocate(i).x;
            sums[1] += Work.classify(sources[i % 5]);
            sums[2] += Work.dispatch(sources[i % 5]);
            sums[3] += Work.measure(square);
            sums[4] += Work.recover(i);
            sums[5] += Work.sum(numbers);
            sums[6] += Work.conceal(i, i % 2 == 0 ? System.getenv("SECRET") : "not the secret!!");
            sums[7] += Work.unlock(i);
        }
        System.out.println(Arrays.toString(sums));
        if (manner.equals("surprising"))
            System.out.println(Work.allocate(-5).x + " " + Work.measure(new Circle()));
    }
}

class Work {
    static final String SECRET_TEXT = System.getenv("SECRET");
    static final long SECRET = Long.parseLong(SECRET_TEXT, 16);
    static final int PIN = Integer.parseInt(System.getenv("PIN"));

    static Point allocate(int n) {
        Point unseen = new Point(n, n + 1);
        if (n < 0)
            return unseen;
        return new Point(unseen.x * unseen.y, 0);
    }

    static int classify(Object o) { return (o instanceof Marked ? 1 : 0) + (o instanceof Third ? 2 : 0); }
    static int dispatch(Source source) { return source.next(); }
    static int measure(Square square) { return square.area(); }

    static int recover(int n) {
        Point kept = new Point(n, 3);
        try {
            return Thrower.halve(kept);
        } catch (ArithmeticException odd) {
            return kept.x + kept.y;
        }
    }

    static int sum(int[] numbers) {
        int sum = 0;
        for (int number : numbers) sum += number;
        return sum;
    }

    static long conceal(long n, String guess) { return SECRET_TEXT.equals(guess) ? n ^ SECRET : n; }
    static int unlock(int n) { return n * n % PIN; }
}

class Thrower {
    static int halve(Point p) {
        if (p.x % 2 != 0)
            throw new ArithmeticException();
        return p.x / 2;
    }
}

class Point {
    int x, y;
    Point(int x, int y) { this.x = x; this.y = y; }
}

class Square { int area() { return 4; } }
class Circle extends Square { int area() { return 3; } }

interface Source { int next(); }
interface Marked {}
class First implements Source { public int next() { return 1; } }
class Second implements Source, Marked { public int next() { return 20; } }
class Third implements Source { public int next() { return 300; } }
class Fourth implements Source, Marked { public int next() { return 4000; } }
class Fifth implements Source { public int next() { return 50000; } }
