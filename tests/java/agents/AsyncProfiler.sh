# An agent leans on the VM in the ways that async-profiler does, for its CPU, wall-clock, allocation and lock modes.
# unstressed: trained
# javac:
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -D_GNU_SOURCE -I"$ROOT" -shared -fPIC -o libagent.so "$DATA/agent.c"
"$JAVA" $VM_FLAGS -Xmx64m -Xbatch -Xlog:disable -agentpath:"$PWD/libagent.so" -cp "$CLASSES" Main
