# A -javaagent rewrites a class with ASM as it loads, to count method calls as a profiler would.
# needs: libasm-java
# slow: default
set -eu
asm=/usr/share/java/asm.jar
"$STOCK_HOME/bin/javac" -cp $asm -d classes "$DATA"/*.java
mkdir app
mv classes/Hanoi.class app
printf '%s\n' "Premain-Class: CallCounter" "Class-Path: $asm" > manifest
"$STOCK_HOME/bin/jar" --create --file counter.jar --manifest manifest -C classes .
"$JAVA" $VM_FLAGS -javaagent:counter.jar=Hanoi -cp app Hanoi
echo "== a jar that is not there"
"$JAVA" $VM_FLAGS -javaagent:missing.jar -cp app Hanoi > log 2>&1 || echo "exit $?"
echo "names it: $(grep -c missing.jar log)"
