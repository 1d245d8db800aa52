# Compiled code stops allocating short-lived objects, unless -XX:-DoEscapeAnalysis or -Xint says otherwise.
# timeout: 180
# javac:
set -eu
export CLASSPATH=$CLASSES
for flag in -XX:+DoEscapeAnalysis -XX:-DoEscapeAnalysis -Xint; do
    echo "$flag: $("$JAVA" $VM_FLAGS -Xmixed -Xbatch $flag Vectors)"
done
