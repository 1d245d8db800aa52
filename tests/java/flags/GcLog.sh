# -Xlog selects GC messages by tag and level, decorates them, and sends them where log analysers expect them.
# javac:
set -eu
export CLASSPATH=$CLASSES
run() {
    echo "== $*"
    "$JAVA" $VM_FLAGS -XX:+UseG1GC -Xms64m -Xmx64m -Xmn16m "$@" Churn > out 2> collections
}
# The distinct forms of the lines that sum up a pause, with numbers and padding taken out.
pauses() {
    grep -E 'Pause .*ms$' "$1" > summaries || true
    sed -E 's/ +\]/]/g; s/[0-9]+/N/g; s/NM->NM\(NM\)/SIZES/; s/Pause Young .* SIZES/Pause Young SIZES/' summaries | sort -u
    echo "one for each collection: $(($(wc -l < summaries) == $(cat collections)))"
}
has() { echo "has $1: $(($(tr -d ' ' < out | grep -c -F "$1") > 0))"; }

run -Xlog:gc; pauses out; has '[gc,heap]'
awk -F '[ M>(-]+' '/Pause Young/ { freed = $(NF - 4) - $(NF - 3) } END { print "the last young pause freed about the young generation:", (freed >= 10 && freed <= 17) }' out
run -verbose:gc; pauses out
run '-Xlog:gc*'; pauses out; has '[info][gc,heap]'; has '[debug]'
run -Xlog:gc+heap=debug; has '[debug][gc,heap]'; has '[gc]'
run '-Xlog:gc*,gc+heap=off'; has '[gc]'; has '[gc,heap]'
run -Xlog:gc:gc.log; pauses gc.log; has Pause
run -Xlog:gc:file=timed.log:time,uptimemillis,pid,tid,level,tags; pauses timed.log
run -Xlog:gc::none; pauses out
run -Xlog:gc -Xlog:disable; has Pause
run; has Pause
