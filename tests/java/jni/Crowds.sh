#!/bin/bash
# Catches a loop of the VM's over many objects that never polls, and a monitor table that JNI fills but never grows.
# javac:
# stock: no
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libcrowds.so "$DATA/crowds.c"
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Xint -XX:StressGCInterval=1000 -Djava.library.path=. -cp "$CLASSES" Crowds polls
# A crowded table asks for a safepoint, where it grows. So many monitors crowd it twice.
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Xint -Xlog:safepoint -Djava.library.path=. -cp "$CLASSES" Crowds monitors >log
(($(grep -c DeflateMonitors log) >= 2))
