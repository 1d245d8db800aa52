# Leaking local references ends in an error that can be caught, and absent tool features are refused by name.
# stock: no
# stdout: caught Too many JNI local references\nthen 1000\n
# stdout: JDWP\) is not supported
# stdout: Could not find agent library nowhere
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_java "$DATA/Limits.java"
compile_c -shared -fPIC -o liblimits.so "$DATA/limits.c"
"$JAVA" $VM_FLAGS -Djava.library.path=. Limits
for agent in jdwp nowhere; do
    if "$JAVA" $VM_FLAGS -agentlib:$agent -version 2>&1; then exit 1; fi
done
