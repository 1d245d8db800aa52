# The counter file, the socket and heap dumps are private, follow no planted link, obey their flags, and go away.
# javac:
# stock: no
set -eux
counters=/tmp/hsperfdata_$(id -un)
plant() { :; }
start() {
    coproc APP { plant $BASHPID; exec "$JAVA" $VM_FLAGS "$@" -cp "$CLASSES" Idle > log; }
    pid=$APP_PID
    until grep -qs ready log; do sleep 0.02; done
}
stop() { wait $pid || true; mv log last; [[ ! -e $counters/$pid && ! -e /tmp/.java_pid$pid ]] || exit 1; }
answer() { echo "$1" >&"${APP[1]}"; stop; }
await() { until "$@"; do sleep 0.02; done; }
is_private() { [[ $(stat -c '%a %F' "$1") == "600 $2" ]] || exit 1; }

has_counters() { [[ -s $counters/$pid && ! -L $counters/$pid ]] && grep -q hrt.ticks "$counters/$pid"; }

start
await has_counters
is_private "$counters/$pid" "regular file"
test ! -e /tmp/.java_pid$pid
touch .attach_pid$pid
kill -QUIT $pid
await test -S /tmp/.java_pid$pid
is_private /tmp/.java_pid$pid socket
kill -TERM $pid
stop
test "$(cat last)" = ready

# A start that fails leaves nothing, in whichever phase of the library's boot.
for flag in --add-modules=absent -Djava.system.class.loader=Absent; do
    "$JAVA" $VM_FLAGS $flag -version > failure &
    failed=$!
    wait $failed || grep -q 'Error occurred during initialization' failure
    test ! -e "$counters/$failed"
done

# A later VM removes what a killed one left.
start
await has_counters
killed=$pid
kill -KILL $pid
wait $pid || rm log
start -XX:+StartAttachListener
test -S /tmp/.java_pid$pid
await test ! -e "$counters/$killed"
answer end

echo precious > victim
plant() { for link in "$counters/$1" /tmp/.java_pid$1 /tmp/.java_pid$1.tmp; do ln -s "$PWD/victim" "$link"; done; }
start -Xrs
await has_counters
is_private "$counters/$pid" "regular file"
is_private /tmp/.java_pid$pid socket
answer end
test "$(cat victim)" = precious
plant() { :; }

for flag in -XX:-UsePerfData -XX:+PerfDisableSharedMem; do
    start $flag -XX:+DisableAttachMechanism -XX:+PrintClassHistogram
    touch .attach_pid$pid
    kill -QUIT $pid
    await grep -q '^Total' log
    sleep 0.2
    test ! -e "$counters/$pid" -a ! -e /tmp/.java_pid$pid
    answer end
done

dump=(-Xmx32m -XX:+HeapDumpOnOutOfMemoryError -XX:+ExitOnOutOfMemoryError)
mkdir dumps
start "${dump[@]}" -XX:HeapDumpPath=dumps -XX:HeapDumpGzipLevel=1
answer overflow
is_private dumps/java_pid$pid.hprof.gz "regular file"
gunzip dumps/*
test "$(head -c 18 dumps/java_pid$pid.hprof)" = "JAVA PROFILE 1.0.2"
start "${dump[@]}" -XX:HeapDumpPath=victim
answer overflow
grep 'Unable to create victim: File exists' last
test "$(cat victim)" = precious
