#!/bin/bash
# An upcall that cannot go on ends the process with its cause. One that comes after the VM's end is not run.
# releases: 21 25
# javac: --enable-preview --release $RELEASE
# stock: no
# stdout: (?s)== throws.*IllegalStateException: thrown.*status 1\n== critical
# stdout: (?s)== critical.*an upcall was made from a critical function.*== freed
# stdout: (?s)== freed.*an upcall stub whose arena has been closed.*== late
# stdout: == late\nstatus 0\n
set -eu
ulimit -c 0
for mistake in throws critical freed late; do
    echo "== $mistake"
    status=0
    # shellcheck disable=SC2086
    "$JAVA" $VM_FLAGS --enable-preview --enable-native-access=ALL-UNNAMED -cp "$CLASSES" Mistakes $mistake 2>&1 ||
        status=$?
    echo "status $status"
done
