# Hot code sees what JNI writes to final fields, even in the frame that made the call. The stock JVM's folds statics.
# stock: no
# javac:
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libfinals.so "$DATA/finals.c"
for tiers in -XX:TieredStopAtLevel=3 -XX:-TieredCompilation; do
    "$JAVA" $VM_FLAGS -Xbatch $tiers -cp "$CLASSES" -Djava.library.path=. Finals
done
