# jshell, executing in its own VM, declares, replaces and calls snippets, and reports their exceptions.
# timeout: 300
# slow: default
set -eu
cat > snippets.jsh <<'JSHELL'
long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
System.out.println(fib(25))
record Point(int x, int y) {}
var points = IntStream.range(0, 3).mapToObj(i -> new Point(i, i * i)).toList()
System.out.println(points)
String describe() { return "fib gives " + fib(10); }
long fib(int n) { return -n; }
System.out.println(describe())
points.get(0).y() / points.get(0).x()
/exit 7
JSHELL
"$JAVA_HOME/bin/jshell" $(for flag in $VM_FLAGS; do echo "-J$flag"; done) -J-Djava.util.prefs.userRoot="$PWD" \
    --execution local snippets.jsh 2> errors || echo "exit $?"
grep Exception errors
