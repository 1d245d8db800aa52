# A C program makes a VM, calls it from several threads of its own that come and go, and destroys it.
# unsanitized: address undefined
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_java "$DATA/Embedded.java"
compile_c -o host "$DATA/host.c" -L"$JAVA_HOME/lib/server" -ljvm -Wl,-rpath,"$JAVA_HOME/lib/server"
./host $VM_FLAGS -Djava.class.path=. -Xmx16m 2> errors
head -1 errors
