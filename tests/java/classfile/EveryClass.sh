#!/bin/bash
# Kiln's parser and verifier must give the stock JVM's verdict on every class in the module image, and in the
# jars that are installed.
# slow: default
# timeout: 1200
set -e
"$STOCK_HOME/bin/javac" -d . "$ROOT/tests/java/classfile/LinkAll.java"
mapfile -t jars < <(find /usr/share/java -maxdepth 1 -type f -name '*.jar' | sort)
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Xverify:all --add-modules ALL-SYSTEM LinkAll image "${jars[@]}"
