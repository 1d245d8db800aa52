# -Xss sets how deep the main thread and new threads can recurse; a thread's own size overrides it.
# javac:
set -eu
export CLASSPATH=$CLASSES
run() {
    echo "== $*"
    "$JAVA" $VM_FLAGS "$@"
}
run -Xss256k Depth 1000
run -Xss256K Depth 100000
run Depth 5000
run -Xss1M Depth 500000
run -Xss64m Depth 200000
run -Xss1g Depth 200000
run -XX:ThreadStackSize=65536 Depth 200000
