# Flags of HotSpot's that change what a program sees, what is measured, or what is kept.
# stock: no
# javac: -XDignore.symbol.file --add-exports java.base/jdk.internal.vm.annotation=ALL-UNNAMED
set -u
export CLASSPATH=$CLASSES
ulimit -c 0
status=0
run() {
    given=$*
    env ${blocked:+--block-signal=$blocked} "$JAVA" $VM_FLAGS -XX:+UnlockDiagnosticVMOptions "$@" > out 2> err
    echo "exit $?" >> err
}
fail() { echo "$given: $1"; head -n 5 out err; status=1; }
# says PATTERN [FILE]
says() { grep -qE -- "$1" ${2:-out err} || fail "nothing matches '$1'"; }
never_says() { ! grep -qE -- "$1" ${2:-out err} || fail "'$1' matches"; }

run Probe strings; says '^8 bytes'
run -XX:-CompactStrings Probe strings; says '^16 bytes'; never_says '^8 bytes|false'

run -XX:-RestrictContended Probe padding; says 'at 144$'
run -XX:-RestrictContended -XX:ContendedPaddingWidth=256 Probe padding; says 'at 272$'
run -XX:-RestrictContended -XX:-EnableContended Probe padding; says 'at 16$'

run Probe loader; says 'locked false'
run -XX:+AlwaysLockClassLoader Probe loader; says 'locked true'

run -Xint Probe overflow; says 'unfinished 1'
run -Xint -XX:-RestrictReservedStack Probe overflow; says 'unfinished 0'

run Probe threads; says '- locked'
run -XX:-JavaMonitorsInStackTrace Probe threads; says 'at Probe.main'; never_says '- locked'

run -Djdk.attach.allowAttachSelf -XX:-EnableDynamicAgentLoading Probe agent; says 'Dynamic agent loading is not enabled'
run -Xlog:class+load -version; never_says 'jdk.internal.agent.Agent '
run -Xlog:class+load -XX:+ManagementServer -version; says 'jdk.internal.agent.Agent '

run -XX:+HeapDumpBeforeFullGC -XX:+HeapDumpAfterFullGC -XX:HeapDumpPath=full.hprof Probe collect
says '^JAVA PROFILE' full.hprof
(($(stat -c %s full.hprof) > $(stat -c %s full.hprof.1))) || fail 'the second dump should lack the garbage'

run -XX:SelfDestructTimer=0.002 Probe sleep; says 'VM self-destructed'; says 'exit 255'

run -XX:+SafepointTimeout Probe safepoints; never_says 'Timed out'
run -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=0 Probe safepoints; says 'Timed out .* nid=0x'; says 'exit 0'
# The late thread may block SIGABRT, as the compilers' do.
blocked=ABRT run -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=0 -XX:+AbortVMOnSafepointTimeout Probe safepoints; says 'exit 134'

compile=(-Xbatch -XX:CompileOnly=Probe::recurse -XX:+PrintInlining)
run "${compile[@]}" -XX:+DisplayVMOutputToStderr Probe recurse; says 'Probe::recurse' err; never_says . out
run "${compile[@]}" -XX:+LogVMOutput -XX:LogFile=vm.log Probe recurse; says 'Probe::recurse' out; says 'Probe::recurse' vm.log
run "${compile[@]}" -XX:+LogVMOutput -XX:-DisplayVMOutput Probe recurse; never_says Probe; says 'Probe::recurse' 'hotspot_pid*.log'
run -XX:+UseNUMA -XX:+DisplayVMOutputToStdout -version; says 'no effect' out

quick=("${compile[@]}" -XX:TieredStopAtLevel=1)
run "${quick[@]}" Probe recurse; says 'locked +inlined'
run "${quick[@]}" -XX:-InlineSynchronizedMethods Probe recurse; says 'locked +inlining is off'
run "${quick[@]}" -XX:C1MaxInlineSize=3 Probe recurse; says 'locked +too large'
run "${quick[@]}" -XX:C1MaxInlineLevel=0 Probe recurse; says 'locked +too large or deep'
optimised=("${compile[@]}" -XX:TieredStopAtLevel=3)
run "${optimised[@]}" Probe recurse; says 'recurse +inlined'
run "${optimised[@]}" -XX:MaxRecursiveInlineLevel=0 Probe recurse; never_says 'recurse +inlined'
optimised+=(-XX:CompileOnly=Probe::calls,Probe::large)
run "${optimised[@]}" Probe calls; never_says 'already compiled'
run "${optimised[@]}" -XX:InlineSmallCode=10 Probe calls; says 'large +already compiled'
run "${optimised[@]}" -XX:InlineSmallCode=10 -XX:MaxTrivialSize=100 Probe calls; never_says 'already compiled'
exit $status
