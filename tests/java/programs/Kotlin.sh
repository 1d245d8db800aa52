#!/bin/bash
# The Kotlin compiler builds a program, which then runs. Debian's Kotlin 1.3 starts on no later JDK.
# releases: 17
# needs: kotlin
# slow: default
# timeout: 600
# stderr: Kiln
set -e
source "$ROOT/tests/java/support/program.sh"
kotlinc -nowarn "$DATA/Orders.kt" -d classes
find classes -name '*.class' | sort | xargs cksum
kotlin -cp classes OrdersKt
