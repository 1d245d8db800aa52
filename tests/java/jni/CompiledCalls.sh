#!/bin/bash
# Compiled code calls JNI functions directly. They get their arguments and their frame, and may throw, collect, be bound
# anew or make their caller's code invalid.
# javac:
# modes: quick compiled stressed
# flags: -Xmx32m
# flags: -Xmx32m -Xcheck:jni
# kiln: -Xlog:jit+optimisation:stderr
# stderr: CompiledCalls::scalars.*native-calls=7
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libcalls.so "$DATA/libcalls.c"
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Djava.library.path=. -cp "$CLASSES" CompiledCalls
