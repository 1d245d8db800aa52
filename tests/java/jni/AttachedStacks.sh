#!/bin/bash
# Java may use the whole stack of a thread that native code made, and overflowing even a tiny one is an error to catch.
# javac:
# stock: no
# modes: interpreted compiled
# stdout: ^-1 -1 -1 100 300000$
# unsanitized: address
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libstacks.so "$DATA/stacks.c"
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Djava.library.path=. -cp "$CLASSES" AttachedStacks
