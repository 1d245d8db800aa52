#!/bin/bash
# Java keeps IEEE arithmetic and finds its thread whatever native code does to the floating-point mode and to %gs, and
# native code finds its own settings again. The host sets both before it creates the VM.
# javac:
# stock: no
# modes: default interpreted quick compiled
# stdout: ^done$
# unsanitized: address undefined
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libsettings.so "$DATA/libsettings.c"
compile_c -o host "$DATA/host.c" -L. -lsettings -L"$JAVA_HOME/lib/server" -ljvm -Wl,-rpath,"$PWD:$JAVA_HOME/lib/server"
# shellcheck disable=SC2086
./host $VM_FLAGS -Xmx32m -Djava.library.path=. -Djava.class.path="$CLASSES"
