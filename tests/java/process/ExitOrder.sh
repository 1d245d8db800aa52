# An agent hears of the end once, after the shutdown hooks: also if Java exits during start-up, or from many threads.
# javac:
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libwitness.so "$DATA/witness.c"
printf 'Premain-Class: Leaver\n' > manifest
"$STOCK_HOME/bin/jar" cfm leaver.jar manifest
run() {
    # shellcheck disable=SC2086
    "$JAVA" $VM_FLAGS -Xmx16m -agentpath:"$PWD/libwitness.so" -cp "$CLASSES" "$@" || echo "status $?"
}
run Leaver return
run Leaver exit
run Leaver race
run -javaagent:leaver.jar Leaver return
