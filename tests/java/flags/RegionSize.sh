# G1HeapRegionSize decides which arrays are humongous, and so are placed straight in the old generation.
# javac:
set -eu
export CLASSPATH=$CLASSES
for size in 1m 4M 16384k 32m; do
    echo "== $size"
    "$JAVA" $VM_FLAGS -XX:+UseG1GC -Xms512m -Xmx512m -Xmn256m -XX:G1HeapRegionSize=$size Humongous
done
