# Container start scripts size the heap as a share of the memory; -Xmx overrides the share.
# javac:
# unsanitized: address
set -eu
export CLASSPATH=$CLASSES
run() {
    echo "== $*"
    "$JAVA" $VM_FLAGS -XX:+UseG1GC -XX:+UseContainerSupport "$@" Heap
}
run -XX:MaxRAM=2g
run -XX:MaxRAM=2g -XX:MaxRAMPercentage=75.0
run -XX:MaxRAM=1G -XX:MaxRAMPercentage=62.5 -XX:InitialRAMPercentage=25
run -XX:MaxRAM=2g -XX:MaxRAMPercentage=75 -Xmx100m

maximum() { run "$@" | awk '/at most/ { print $6 }'; }
awk -v small="$(maximum -XX:MaxRAMPercentage=20)" -v large="$(maximum -XX:MaxRAMPercentage=60)" \
    'BEGIN { printf "60%% of the real memory is %.0f times 20%%\n", large / small }'

(ulimit -v 6000000; "$JAVA" $VM_FLAGS -XX:MaxRAM=64g Heap > /dev/null && echo "the default heap fits under ulimit -v")
