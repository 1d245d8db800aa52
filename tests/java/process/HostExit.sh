# However a host leaves, and whatever its exit handlers do with Java, the process ends with the host's status.
# javac:
# stock: no
# unsanitized: address undefined
set -eu
. "$ROOT/tests/java/support/native.sh"
ulimit -c 0
compile_host
busy=(-XX:-TieredCompilation -XX:CompileThreshold=100)

# With those flags, LLVM is at work nearly all of the time.
{
    for _ in 1 2 3; do run_host return "${busy[@]}"; done
    run_host fork "${busy[@]}"
    run_host handler-asks -Xmx16m
    run_host handler-insists -Xmx16m
    run_host handler-computes -Xbatch
    run_host workers -Xmx16m
    run_host thread-ends
} > output
diff - output <<'END'
== return
status 5
== return
status 5
== return
status 5
== fork
child status 6
status 0
== handler-asks
GetEnv gives -2, attaching gives -1
status 7
== handler-insists
tidied
status 7
== handler-computes
6765
status 7
== workers
status 7
== thread-ends
tidied
status 0
END
