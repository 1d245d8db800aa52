#!/bin/bash
# Slips that HotSpot forgives: a critical section released under the wrong name, and a String that was never constructed.
# javac:
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libslips.so "$DATA/slips.c"
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Xmx32m -Djava.library.path=. -cp "$CLASSES" Slips
