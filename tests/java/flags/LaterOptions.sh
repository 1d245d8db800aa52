# The options that 21 and 25 add or change have their effects, and a release refuses those that it lacks.
# unstressed: trained
# releases: 21 25
# javac:
# timeout: 120
set -u
export CLASSPATH=$CLASSES

# Usage: run QUESTION OPTION...
run() {
    echo "== ${*:2}"
    "$JAVA" $VM_FLAGS "${@:2}" Subject "$1" 2> errors || echo "exit $?: $(head -n 1 errors)"
    grep -oE '^WARNING: A (restricted|terminally deprecated) method|java.compiler system property.*' errors
}
run finalize --finalization=enabled
run finalize --finalization=disabled
run finalize --finalization=later
run preview --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
run preview --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED --enable-preview
run container --add-exports=java.base/jdk.internal.platform=ALL-UNNAMED
run container --add-exports=java.base/jdk.internal.platform=ALL-UNNAMED -XX:-UseContainerSupport
run virtual -XX:+UnlockExperimentalVMOptions -XX:+VMContinuations
run virtual -XX:+UnlockExperimentalVMOptions -XX:-VMContinuations
run java.vm.specification.version
run java.vm.info -Xshare:off -Djava.compiler=NONE
run java.version -XX:+UseZGC -XX:+ZGenerational
run java.version -XX:+UseG1GC -Xmx1g -XX:G1HeapRegionSize=64m -Xlog:gc,continuations*=off:gc.log::foldmultilines=true
run library --enable-native-access=java.logging --enable-native-access=ALL-UNNAMED
for mode in allow warn deny; do
    run unsafe --sun-misc-unsafe-memory-access=$mode
    run library --illegal-native-access=$mode
done
run unsafe --sun-misc-unsafe-memory-access=sometimes
run jdk.module.illegal.native.access -Djdk.module.illegal.native.access=deny
((RELEASE >= 25)) || exit 0

run java.version -XX:+UseCompactObjectHeaders -XX:AOTMode=off -Xlog:async:stall -Xlog:aot*=off -Xlog:gc:gc-%hn.log
[[ -s gc-$HOSTNAME.log ]] && echo "the log is named for the host"
run collect -XX:+HeapDumpBeforeFullGC -XX:FullGCHeapDumpLimit=2 -XX:HeapDumpPath=dump-%p > /dev/null
ls dump-* | sed -E 's/-[0-9]+/-PID/'

# The second step of making an AOT cache names no program.
"$JAVA" $VM_FLAGS -cp absent.jar -XX:AOTMode=record -XX:AOTConfiguration=app.conf -version > /dev/null 2>&1
"$JAVA" $VM_FLAGS -cp absent.jar -XX:AOTMode=create -XX:AOTConfiguration=app.conf -XX:AOTCache=app.aot > /dev/null 2>&1
echo "create: exit $?"
