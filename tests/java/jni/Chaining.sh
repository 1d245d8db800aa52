#!/bin/bash
# With libjsig preloaded, a library's SIGSEGV handler gets its own faults, and the VM's handler stays in place.
# javac:
# unsanitized: address
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libchaining.so "$DATA/chaining.c"
# shellcheck disable=SC2086
LD_PRELOAD=$JAVA_HOME/lib/server/libjsig.so "$JAVA" $VM_FLAGS -Djava.library.path=. -cp "$CLASSES" Chaining
