# -Xcheck:jni, or -XX:+CheckJNICalls, warns of doubtful calls, stops at wrong ones, and says nothing of right ones.
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_java "$DATA/Misuse.java"
compile_c -shared -fPIC -o libmisuse.so "$DATA/misuse.c"
ulimit -c 0
for how in 0 1 2 3 4 5 6 7 8 9 10; do
    status=0
    { "$JAVA" $VM_FLAGS -Xcheck:jni -Djava.library.path=. Misuse $how > log || status=$?; } 2> errors
    echo "$how: exit $status, $(grep -oE '^(FATAL ERROR|WARNING) in native method|^done' log | head -1)"
    grep 'A fatal error has been detected' log errors || true
done
