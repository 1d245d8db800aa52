# MaxDirectMemorySize, or else -Xmx, limits direct buffers; freeing dropped ones relies on System.gc().
# javac:
set -eu
export CLASSPATH=$CLASSES
run() {
    echo "== $*"
    "$JAVA" $VM_FLAGS -XX:+UseG1GC "$@"
}
run -XX:MaxDirectMemorySize=16m Direct keep
run -XX:MaxDirectMemorySize=1G -Xmx32m Direct keep
run -Xmx32m Direct keep
run -XX:MaxDirectMemorySize=16384k Direct drop
run -XX:MaxDirectMemorySize=16M -Xmn64m -XX:+DisableExplicitGC Direct drop
