#!/bin/bash
# Slips that HotSpot 17 forgives: a critical section released under the wrong name, and a String that was never constructed.
# HotSpot 25 keeps the regions pinned, and runs out of memory.
# stock: no
# stdout: \A(143200\n){4}0\n\Z
# javac:
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libslips.so "$DATA/slips.c"
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Xmx32m -Djava.library.path=. -cp "$CLASSES" Slips
