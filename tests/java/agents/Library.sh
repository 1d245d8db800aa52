# An agent puts hooks into classes of the JDK that are loaded and hot, some of which have intrinsics, and takes them out
# again. Methods that it leaves alone are not replaced.
# needs: libasm-java
# jars: asm
# javac:
set -eu
. "$ROOT/tests/java/support/agent.sh"
agent_jar Redefiner
mkdir boot
cp "${CLASSES%%:*}/Hook.class" boot
run_with_agent -Xbootclasspath/a:boot -Xlog:redefine+class+load:file=log Library
[[ $JAVA_HOME == "$STOCK_HOME" ]] || grep -q 'name=java.util.ArrayList, methods replaced=1 of' log
