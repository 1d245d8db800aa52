/**
 * Each method of Main rests on one class that has changed since the training run. Main itself has not, so what was cached
 * for it is found. The script turns each class X_older into the X_newer that the training run sees.
 */
public class Main {
    static int constant(int n) { return Limit_newer.scale(n) + 1; }
    static int superclass(Object o) { return (o instanceof Left ? 1 : 0) + (o instanceof Right ? 2 : 0) + ((Base) o).side(); }
    static long layout(Point_newer p, int n) { p.y += n; return p.x * 3L + p.y + new Point_newer().x; }
    static int staticFinal(int n) { return n * Settings.FACTOR + Settings.SIDE.side() + Settings.TABLE.length; }
    static int inlined(int n) { return Step_newer.take(n) ^ n; }

    public static void main(String[] args) {
        long[] sums = new long[5];
        Point_newer point = new Point_newer();
        Object child = new Child_newer();
        for (int i = 0; i < 30_000; i++) {
            sums[0] += constant(i);
            sums[1] += superclass(child);
            sums[2] += layout(point, i & 7);
            sums[3] += staticFinal(i);
            sums[4] += inlined(i);
        }
        System.out.println(java.util.Arrays.toString(sums));
    }
}

class Limit_older { static final int MOST = 100; static int scale(int n) { return n % MOST; } }
class Limit_newer { static final int MOST = 101; static int scale(int n) { return n % MOST; } }

abstract class Base { abstract int side(); }
class Left extends Base { int side() { return 10; } }
class Right extends Base { int side() { return 20; } }
class Child_older extends Left {}
class Child_newer extends Right {}

class Point_older { int x = 1, y = 2; }
class Point_newer { long before = -1; int gap = -1, y = 3, x = 4; }

/** Its own bytes stay the same. */
class Settings {
    static final int FACTOR = Source_newer.factor();
    static final Base SIDE = FACTOR == 3 ? new Left() : new Right();
    static final int[] TABLE = new int[FACTOR];
}
class Source_older { static int factor() { return 3; } }
class Source_newer { static int factor() { return 4; } }

class Step_older { static int take(int n) { return n + 1; } }
class Step_newer { static int take(int n) { return n * 5; } }
