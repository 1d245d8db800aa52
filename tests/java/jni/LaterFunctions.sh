# What Java 21 and 25 add to JNI: versions, IsVirtualThread and GetStringUTFLengthAsLong.
# releases: 21 25
# javac:
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o liblater.so "$DATA/later.c"
"$JAVA" $VM_FLAGS --enable-native-access=ALL-UNNAMED -Djava.library.path=. -cp "$CLASSES" LaterFunctions
