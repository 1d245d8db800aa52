# Concurrent marking starts only when the old generation has passed InitiatingHeapOccupancyPercent.
# javac:
set -eu
export CLASSPATH=$CLASSES
run() {
    "$JAVA" $VM_FLAGS -XX:+UseG1GC -Xms200m -Xmx200m -Xmn16m -XX:MaxTenuringThreshold=1 -XX:-G1UseAdaptiveIHOP \
        -XX:InitiatingHeapOccupancyPercent="$1" -Xlog:gc Occupy $(($2 * 2)) > log
    echo "threshold $1%, live $2%: marking $(($(grep -c Concurrent log) > 0)), full collections $(grep -c 'Pause Full' log)"
}
run 15 5
run 15 30
run 45 30
run 45 60
run 80 60
