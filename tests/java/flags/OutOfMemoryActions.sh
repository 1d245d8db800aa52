# At the first OutOfMemoryError the VM can run commands, exit at once, or abort with a report in ErrorFile.
# javac:
set -eu
ulimit -c 0
run() {
    "$JAVA" $VM_FLAGS -Xmx16m -cp "$CLASSES" "$@" Leak > log 2> errors || echo "exit $?"
    pid=$(head -1 errors)
    grep -E '^(first|second|caught|Terminating|Aborting)' log | sed "s/$pid/PID/g"
}
run '-XX:OnOutOfMemoryError=echo first %p %p' '-XX:OnOutOfMemoryError=echo second'
run -XX:+ExitOnOutOfMemoryError
run -XX:+CrashOnOutOfMemoryError -XX:ErrorFile=crash-%p.log
grep -q 'Leak.main' "crash-$pid.log"
