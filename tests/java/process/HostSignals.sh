# A host's handlers get the signals that are not Java's, as they asked for them, and Java gets its null checks.
# javac:
# stock: no
# unsanitized: address undefined
set -eu
. "$ROOT/tests/java/support/native.sh"
ulimit -c 0
compile_host
hot=(-Xbatch -XX:-TieredCompilation -XX:CompileThreshold=200)
{
    run_host masks "${hot[@]}"
    run_host one-shot 2> report
    grep -o -m1 SIGSEGV report
    run_host sent
    run_host blocked "${hot[@]}"
    run_host forwarding "${hot[@]}" -XX:+AllowUserSignalHandlers
    run_host masks -XX:-UseSignalChaining
    run_host waiting -Xmx16m -XX:ParallelGCThreads=2
    run_host stray
    run_host borrowed
    run_host profiled -Xlog:jit+sampling 2> report
    grep -o SIGPROF report
    run_host profiled -XX:+ExplainJit
    run_host after-destroy "${hot[@]}"
} > output
diff - output <<'END'
== masks
null was caught
with a mask: own signal blocked 1, SIGUSR1 blocked 1, on the other stack 0
with SA_NODEFER and SA_ONSTACK: own signal blocked 0, SIGUSR1 blocked 0, on the other stack 1
status 0
== one-shot
handled once
status 134
SIGSEGV
== sent
handled 3
status 0
== blocked
null was caught
blocked again after detaching: 1
status 0
== forwarding
null was caught
forwarded 1, declined 1
status 0
== masks
Error occurred during initialization of VM
SIGSEGV has a handler already, which -XX:-UseSignalChaining would lose
status 1
== waiting
the VM's threads that would take SIGUSR1: 0
status 0
== stray
status 0
== borrowed
own signal blocked 0, SIGUSR1 blocked 0, on the other stack 0
status 0
== profiled
handled 1
status 0
SIGPROF
== profiled
Error occurred during initialization of VM
-XX:+ExplainJit needs SIGPROF, which other code handles already
status 1
== after-destroy
null was caught
handled 2
status 143
END
