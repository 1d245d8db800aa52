#!/bin/bash
# The Kotlin compiler builds a program, which then runs.
# needs: kotlin
# slow: default
# timeout: 600
# stderr: Kiln
set -e
source "$ROOT/tests/java/support/program.sh"
kotlinc -nowarn "$DATA/Orders.kt" -d classes
find classes -name '*.class' | sort | xargs cksum
kotlin -cp classes OrdersKt
