# A JNI library built with gcc passes arguments, arrays, strings and exceptions both ways, and calls in from its own thread.
# needs: gcc libc6-dev
# slow: default
set -eu
"$STOCK_HOME/bin/javac" -encoding UTF-8 -d . "$DATA/Codec.java"
gcc -O2 -shared -fPIC -pthread -I"$STOCK_HOME/include" -I"$STOCK_HOME/include/linux" -o libcodec.so "$DATA/codec.c"
"$JAVA" $VM_FLAGS -Xmx32m -Djava.library.path=. Codec
echo "== with -Xcheck:jni, found through LD_LIBRARY_PATH"
LD_LIBRARY_PATH=$PWD "$JAVA" $VM_FLAGS -Xcheck:jni Codec
