#!/bin/bash
# A monitor that JNI has entered follows its virtual thread off the only carrier, and is released if the thread ends.
# releases: 25
# javac:
# stock: no
# stdout: ^rival BLOCKED\nheld true, exit 0, held false, exit -1\nthe rival entered\nreleased at the end\n$
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libmonitors.so "$DATA/monitors.c"
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS --enable-native-access=ALL-UNNAMED -Djava.library.path=. -cp "$CLASSES" \
    -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 NativeMonitors
