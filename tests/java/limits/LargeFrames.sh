#!/bin/bash
# The interpreter's stack is committed as it grows, by frames of any size, and a large one overflows it cleanly.
# modes: interpreted quick
set -eu
{
    echo 'public class Large { static long descend(int depth) {'
    for ((i = 0; i < 6000; i++)); do echo "long v$i;"; done
    echo 'long last = depth; return depth == 0 ? 0 : descend(depth - 1) + last; }'
    echo 'static int small(int depth) { return depth == 0 ? (int) descend(3) : small(depth - 1); }'
    echo 'public static void main(String[] args) { int sum = 0;'
    echo 'for (int depth = 0; depth < 3000; depth += 7) sum += small(depth);'
    echo 'try { descend(-1); } catch (StackOverflowError error) { System.out.println(sum); } } }'
} > Large.java
"$STOCK_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 Large.java
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS Large
