#!/bin/bash
# Local references, and the VM's own handles above them, stay roots on both sides of the end of their first segment.
# javac:
# modes: interpreted compiled
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o liblocals.so "$DATA/locals.c"
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Xcheck:jni -Xmx32m -Djava.library.path=. -cp "$CLASSES" ManyLocals
