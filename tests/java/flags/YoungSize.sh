# -Xmn, NewSize and NewRatio decide how much a program allocates from one young collection to the next.
# javac:
set -eu
export CLASSPATH=$CLASSES
run() {
    echo "== $*"
    "$JAVA" $VM_FLAGS -XX:+UseG1GC -Xms256m -Xmx256m "$@" Cycle
}
run -Xmn16m
run -Xmn64M
run -Xmn32768k
run -XX:NewSize=128m -XX:MaxNewSize=128m
run -XX:NewRatio=1
run -XX:NewRatio=7
