# A host finds the JDK however it named libjvm.so, may try again after a refused option, and has its abort hook called.
# javac:
# stock: no
# unsanitized: address undefined
set -eu
. "$ROOT/tests/java/support/native.sh"
ulimit -c 0
compile_host
mkdir near
ln -s "$JAVA_HOME/lib/server" folder
ln -s "$JAVA_HOME/lib/server/libjvm.so" near/first.so
ln -s first.so near/libjvm.so
{
    for path in "$PWD/near" "$PWD/folder" "$JAVA_HOME/lib/./server/" near; do
        LD_LIBRARY_PATH=$path run_host plain
    done
    run_host again
    run_host hook -XX:+UseSerialGC -XX:+UseParallelGC | tail -2
    run_host hook 2> /dev/null
} > output
diff - output <<END
$(for _ in 1 2 3 4; do printf '%s\n' '== plain' "$(realpath "$JAVA_HOME") null" 'status 0'; done)
== again
the VM says: Unrecognized option: -Xno-such-option
refused with -6
$(realpath "$JAVA_HOME") null
status 0
the abort hook ran
status 9
== hook
the abort hook ran
status 9
END
