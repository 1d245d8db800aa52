# -Xms and -Xmx, in every spelling, set the heap that a program sees and the point where it runs out.
# javac:
set -eu
export CLASSPATH=$CLASSES
run() {
    echo "== $*"
    "$JAVA" $VM_FLAGS -XX:+UseG1GC "$@"
}
run -Xms32m -Xmx128m Heap fill
run -Xms64M -Xmx64M Heap fill
run -Xms16384k -Xmx98304K Heap
run -Xms1g -Xmx2G Heap
run -Xms16777216 -Xmx50331648 Heap
run -XX:InitialHeapSize=24m -XX:MaxHeapSize=80M Heap
run -Xmx1g -Xms8m -Xms16m -Xmx40m Heap
run -Xms64m -Xmx30g Heap
