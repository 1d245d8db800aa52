# Kiln's library exports every function that the JDK's libraries import from the VM.
set -eu
symbols() { nm -D "$@" | grep -oE ' (JVM|JNI|jio)_\w+' | sort -u; }
symbols --undefined-only "$STOCK_HOME"/lib/*.so > imported
symbols --defined-only "$STOCK_HOME"/lib/*.so "$JAVA_HOME/lib/server/libjvm.so" > defined
grep -q JVM_IHashCode imported
echo "missing:" $(comm -23 imported defined)
