# Each policy collects in its own way, and options that contradict each other are refused.
# stock: no
# unstressed: workers
# javac:
set -u
export CLASSPATH=$CLASSES
status=0

# expect 'WANTED' 'UNWANTED' OPTION...
expect() {
    "$JAVA" $VM_FLAGS "${@:3}" > log 2>&1
    tr '\n' ' ' < log | grep -qE -- "$1" && ! grep -qE -- "$2" log && return
    echo "${*:3}: wanted '$1' and not '$2'"
    tail -5 log
    status=1
}

tenure=('-Xlog:gc,gc+init' -Xmx64m -Xmn4m -XX:ActiveProcessorCount=4 Tenure)
expect 'Using G1.*Parallel Workers: 4.*Concurrent Start.*Remark.*Mixed.*done' 'Pause Full' "${tenure[@]}"
expect 'Using G1.*Remark.*done' 'Pause Full' -XX:+UseConcMarkSweepGC "${tenure[@]}"
expect 'Using Parallel.*Parallel Workers: 4.*Pause Full.*done' Remark -XX:+UseParallelGC "${tenure[@]}"
expect 'Using Serial.*Parallel Workers: 1.*Pause Full.*done' Remark -XX:+UseSerialGC "${tenure[@]}"
expect 'Parallel Workers: 3.*Concurrent Workers: 2.*done' Exception -XX:ParallelGCThreads=3 -XX:ConcGCThreads=2 "${tenure[@]}"
expect 'No helpers were called.*done' Exception -XX:+AlternateGCWorkers -Xlog:gc+phases=debug "${tenure[@]}"
# The safepoint logs its end, and only then the pause its lines.
expect 'Safepoint "Collect".*GC\(0\) Pause Young.*done' Exception -Xlog:safepoint \
    -XX:+UnlockDiagnosticVMOptions -XX:-VerifyAfterGC "${tenure[@]}"

expect 'Multiple garbage collectors selected' done -XX:+UseSerialGC -XX:+UseG1GC Tenure
expect 'Multiple garbage collectors selected' done -XX:+UseZGC -XX:+UseG1GC Tenure
for collector in -XX:+UseZGC -XX:+UseShenandoahGC; do
    expect 'selects the concurrent policy.*Using G1' Error -Xlog:gc "$collector" -XX:-UseG1GC -version
    expect 'MaxGCPauseMillis += 5 ' 'Error:' -XX:+PrintFlagsFinal "$collector" -version
    expect 'MaxGCPauseMillis += 30 ' 'Error:' -XX:+PrintFlagsFinal -XX:MaxGCPauseMillis=30 "$collector" -version
done
expect 'Region Size: 2M' Error -Xlog:gc+init -Xmx14g -XX:+UseZGC -version
expect 'Region Size: 8M' Error -Xlog:gc+init -Xmx14g -version
expect 'MinHeapFreeRatio \(80\) must be less than or equal to MaxHeapFreeRatio \(70\)' done -XX:MinHeapFreeRatio=80 Tenure
exit $status
