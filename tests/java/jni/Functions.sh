# Each group of JNI functions, and each way to bind and call a native method, also while the heap moves.
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_java "$DATA/Functions.java"
compile_c -shared -fPIC -o libfunctions.so "$DATA/functions.c"
for more in "" -XX:StressGCInterval=300; do
    "$JAVA" $VM_FLAGS -XX:+IgnoreUnrecognizedVMOptions $more -Xmx16m -Djava.library.path=. Functions
done
