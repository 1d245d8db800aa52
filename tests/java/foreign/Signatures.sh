#!/bin/bash
# Downcalls and upcalls agree with the C compiler on seeded random signatures: small integers, structures in registers
# of either kind and in memory, and more arguments than there are registers.
# releases: 21 25
# javac: --enable-preview --release $RELEASE
# modes: interpreted quick compiled
# slow: compiled
# timeout: 180
set -eu
. "$ROOT/tests/java/support/native.sh"
"$STOCK_HOME/bin/java" --enable-preview -cp "$CLASSES" Signatures > signatures.c
compile_c -shared -fPIC -o libsignatures.so signatures.c
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS --enable-preview --enable-native-access=ALL-UNNAMED -cp "$CLASSES" Signatures "$PWD/libsignatures.so"
