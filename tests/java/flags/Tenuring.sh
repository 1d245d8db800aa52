# MaxTenuringThreshold sets the age at which live data is promoted; a small survivor space promotes it early.
# javac:
set -eu
export CLASSPATH=$CLASSES
run() {
    echo "== $*"
    "$JAVA" $VM_FLAGS -XX:+UseG1GC -Xms256m -Xmx256m -Xmn96m "$@" Promotion
}
run -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=0
run -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=1
run -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=6
run -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=15
run -XX:SurvivorRatio=90 -XX:MaxTenuringThreshold=15
