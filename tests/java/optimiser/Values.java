// modes: quick compiled
// kiln: -Xlog:jit+optimisation:stderr
// kiln: -XX:CompileCommand=exclude,Drill::* -XX:CompileCommand=exclude,*::applyAsLong
// stderr: Values::common .*common-values=
// stderr: Values::reload .*removed-loads=
// stderr: Values::overwrite .*removed-stores=
// stderr: Values::recheck .*removed-checks=
// stderr: Values::implied .*removed-branches=
// stderr: Values::merge .*duplicated-merges=
// stderr: Values::fresh .*removed-barriers=
/** Value numbering, and the copying of code after a merge. */
public class Values {
    int count;
    Object link;
    static Values one = new Values(), other = one;
    static int[] table = {1, 2, 3, 4, 5, 6, 7, 8};

    static long common(int x) { return (x * 37 + 1) / (x * 37 + 37); }

    static long reload(int x) {
        Values a = one, b = x < 0 ? a : new Values();
        a.count = x;
        int before = a.count;
        b.count = 5;
        return before * 100L + a.count;
    }

    static long overwrite(int x) {
        Values a = one;
        a.count = 1;
        a.count = x;
        a.count += 64 / (x + 1);
        a.count = other.count + 1;
        return a.count;
    }

    static long recheck(int x) {
        int[] t = table;
        return t[x >> 3] * 10 + t[x >> 3];
    }

    static long implied(int x) {
        if (x < 10) return below(x, 20);
        return below(x, 20) + 5;
    }

    static int below(int x, int limit) { return x < limit ? 1 : 2; }

    static long merge(int x) {
        int[] found = x % 3 == 0 ? null : new int[] {x, 64 / (x + 1)};
        return found == null ? 0 : found[0] + found[1];
    }

    static long fresh(int x) {
        Object[] made = new Object[x + 1];
        made[x] = table;
        one.link = made;
        return made.length;
    }

    public static void main(String[] args) {
        Drill.run("common", Values::common, -1);
        Drill.run("reload", Values::reload, -1);
        Drill.run("overwrite", Values::overwrite, -1);
        System.out.println(one.count);
        Drill.run("recheck", Values::recheck, -1, 64);
        Drill.run("implied", Values::implied, -1);
        Drill.run("merge", Values::merge, -1, -2);
        Drill.run("fresh", Values::fresh, -1, -2);
    }
}
