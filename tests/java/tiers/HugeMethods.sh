# Methods near the largest size, each large in another way, are compiled within the budgets or refused by name.
# stock: no
set -eu
. "$ROOT/tests/java/support/native.sh"

# each COUNT TEXT [STEP]: the text for each number below COUNT, with @ for the number and # for the next.
each() {
    seq 0 "${3:-1}" $(($1 - 1)) | awk -v text="$2" '{ line = text; gsub(/@/, $1, line); gsub(/#/, $1 + 1, line); print line }'
}
cat > Huge.java <<JAVA
public class Huge {
    static Object sink;

    static int locals(int s) {
        $(each 1000 'int v@ = s + @;')
        for (int i = 0; i < 4; i++) { $(each 1000 'if (s > i) v@ += s;' 2) s = s * 3 + 1; }
        $(each 1000 's += v@;')
        return s;
    }

    /** Its phis form one long cycle, and one long chain. */
    static int rotation(int s) {
        $(each 801 'int v@ = s + @, w@ = s ^ @;')
        for (int i = 0; i < (s & 3); i++) { int first = v0; $(each 800 'v@ = v#; w@ = w#;') v800 = first; }
        $(each 801 's = s * 31 + v@ - w@;')
        return s;
    }

    static int loops(int s) {
        $(each 300 'for (int i = 0; i < (s & 1) + 2; i++) s = s * 31 + (s >>> 7) + @;')
        return s;
    }

    static int references(int s) {
        $(each 2200 'Object o@ = new int[s & 1];')
        $(each 2200 'sink = o@;')
        return s;
    }

    static int nest(int s) {
        $(each 600 'do { s ^= s >>> 3;') $(each 600 '} while (++s == @);')
        return s;
    }

    /** A collection finds a frame at each of its calls, with an object on the operand stack. */
    static int sites(int depth) {
        switch (depth) { $(each 2000 'case @: return add(new int[] {@}, sites(#));') }
        System.gc();
        return 0;
    }

    static int add(int[] box, int value) { return box[0] + value * 3; }

    public static void main(String[] args) {
        int sum = sites(0);
        for (int i = 0; i < 400; i++) sum = sum * 31 + locals(i * 0x9e3779b9) + rotation(i) + loops(i) + references(i) + nest(i);
        System.err.println(sum);
    }
}
JAVA
compile_java -J-Xss64m Huge.java
"$STOCK_HOME/bin/java" -Xint Huge 2> expected
"$JAVA" $VM_FLAGS -Xbatch -XX:TieredStopAtLevel=3 -XX:+PrintCompilation -Xlog:jit+optimisation \
    '-XX:CompileCommand=compileonly,Huge::*' -XX:CompileCommand=exclude,Huge::sites Huge > log 2> result
cmp expected result
grep -q 'Huge::references .*SKIPPED: it has too many locals' log
grep -q 'Huge::nest .*SKIPPED: its loops are nested too deeply' log
grep -q 'tier 3 Huge::rotation' log
# Each of its 500 merges is worth copying, and would take a value through all the blocks that follow.
merges=$(sed -n -E 's/.*tier 3 Huge::locals.* duplicated-merges=([0-9]+).*/\1/p' log | head -1)
((merges > 0 && merges <= 128))

"$JAVA" $VM_FLAGS -Xbatch -XX:-TieredCompilation -XX:CompileThreshold=200 -Xlog:jit+optimisation \
    -XX:CompileCommand=compileonly,Huge::loops Huge > log 2> result
cmp expected result
grep -q 'tier 4 Huge::loops.* too-large-for-llvm=1' log
