#!/bin/bash
# Writing to a closed pipe, or past the file size limit, is an IOException and not the end of the process.
# A child process still starts with both signals at their defaults.
# javac:
set -e
ulimit -f 100
for option in -Dsignals=all -Xrs; do
    # shellcheck disable=SC2086
    env --default-signal "$JAVA" $VM_FLAGS -XX:-UsePerfData $option -cp "$CLASSES" Writer
done
