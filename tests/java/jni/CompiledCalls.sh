#!/bin/bash
# Compiled code calls JNI functions directly. They get their arguments and their frame, and may throw, collect, be bound
# anew or make their caller's code invalid.
# javac:
# modes: quick compiled stressed
# kiln: -Xlog:jit+optimisation:stderr
# stderr: CompiledCalls::scalars.*native-calls=2 native-leaves=5
# stderr: CompiledCalls::scalars.*native-calls=7
# stderr: CompiledCalls::leaves.*native-calls=1 native-leaves=2
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libcalls.so "$DATA/libcalls.c"
for checks in -Dchecks=none -Xcheck:jni; do
    # shellcheck disable=SC2086
    "$JAVA" $VM_FLAGS -Xbatch -Xmx32m "$checks" -Djava.library.path=. -cp "$CLASSES" CompiledCalls
done
