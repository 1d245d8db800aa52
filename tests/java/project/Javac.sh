# javac on Kiln compiles Java tests to the stock javac's bytes, with its own methods compiled and no HotSpot mapped.
# stock: no
# timeout: 120
set -euo pipefail
mapfile -t sources < <(grep -LE '^// (javac|jars|releases):' "$ROOT"/tests/java/language/*.java "$ROOT"/bench/*/*.java)
compile() { "$1/bin/javac" -nowarn -encoding UTF-8 -sourcepath "$ROOT/tests/java/support" -d "${@:2}" "${sources[@]}"; }

compile "$STOCK_HOME" stock
LD_DEBUG=files LD_DEBUG_OUTPUT=loader compile "$JAVA_HOME" kiln -J-XX:+PrintCompilation > compilations

(($(find kiln -name '*.class' | wc -l) > 50))
diff -r stock kiln
grep -q 'com\.sun\.tools\.javac\..*::' compilations

# The dynamic loader lists every library that it initialised.
sed -n 's/.*calling init: //p' loader.* > libraries
grep -Fx "$JAVA_HOME/lib/server/libjvm.so" libraries
(($(grep -c libjvm libraries) == 1))
