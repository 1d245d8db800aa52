# In every tier a blackhole's arguments are computed and its objects allocated, with no call.
# stock: no
# unstressed: trained
# javac:
set -eu
trap 'echo "failed at line $LINENO"' ERR
run() {
    "$JAVA" $VM_FLAGS -cp "$CLASSES" -Xbatch -XX:+UnlockExperimentalVMOptions -XX:CompileOnly=Sinks::work \
        -XX:CompileCommand=PrintInlining,Sinks::work "$@" Sinks > out 2> err
}
blackhole='-XX:CompileCommand=blackhole,Sinks::sink*'

run -XX:TieredStopAtLevel=3
grep -q 'allocating false, counted 201000' out
run -XX:TieredStopAtLevel=3 "$blackhole"
grep -q 'allocating true, counted 201000' out
for tier in 1 2 3; do grep -A 4 -E " $tier +Sinks::work" out | grep -qE 'Sinks::sink +blackhole'; done
[[ $(grep -c 'Sinks.sinkAndCount(I)V cannot be a blackhole' err) == 1 ]]

run -XX:-TieredCompilation -XX:CompileCommand=print,Sinks::work
grep -q 'allocating false' out
if grep -qE 'sqrtsd|imul.*12345' out; then false; fi
run -XX:-TieredCompilation -XX:CompileCommand=print,Sinks::work "$blackhole"
grep -q 'allocating true, counted 201000' out
for instruction in sqrtsd divss 'imul.*12345'; do grep -qE "$instruction" out; done
