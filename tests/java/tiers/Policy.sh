# Which tiers a method passes through, and what becomes of code that keeps failing. Counts alone decide under -Xbatch.
# stock: no
# unstressed: trained
# javac:
set -u
status=0

# run WORK OPTIONS...: leaves the compilations and deoptimizations in `log`, and checks the result.
run() {
    title="$*"
    "$JAVA" $VM_FLAGS -cp "$CLASSES" -XX:+PrintCompilation -Xlog:deoptimization "${@:2}" Work "$1" > log 2> result
    [[ -f expected.$1 ]] || "$JAVA" -Xint -cp "$CLASSES" Work "$1" 2> "expected.$1"
    expect result "$(cat result)" = "$(cat "expected.$1")"
}
expect() { test "$2" "$3" "$4" || { echo "$title: $1 is '$2', and should be $3 '$4'"; status=1; }; }
tiers_of() { sed -n -E "s/.* ([1-4]) +Work::$1 \([0-9]+ bytes\)$/\1/p" log | xargs; }
deoptimizations_of() { grep -c "cid=.* Work.$1(.* at " log; }
only='-XX:CompileCommand=compileonly,Work::*'

run calls -Xbatch "$only"
expect mix "$(tiers_of mix)" = '1 2 3 4'
run calls -Xbatch "$only" -XX:TieredStopAtLevel=3
expect mix "$(tiers_of mix)" = '1 2 3'
run calls -Xbatch "$only" -XX:TieredStopAtLevel=2
expect mix "$(tiers_of mix)" = 1
run calls -Xcomp "$only"
expect calls "$(tiers_of calls | cut -c1)" = 1

run loop -Xbatch "$only"
expect 'the loop' "$(tiers_of 'loop @ [0-9]+')" = '1 2 3 4'
expect 'its method' "$(tiers_of loop)" = ''
run nest -Xbatch "$only"
expect 'the last tier' "$(tiers_of 'nest @ [0-9]+' | grep -o '.$')" = 4
expect 'changes of code' "$(deoptimizations_of nest)" -lt 20
run spikes -Xbatch "$only" -XX:TieredStopAtLevel=3
expect 'exits from an inlined loop' "$(grep -c 'level=2 Work.wrap(.* at Work.sum@.* expected' log)" = 1

run stumble -Xbatch "$only" -XX:-TieredCompilation -XX:CompileThreshold=1
expect 'exits at the head of a loop' "$(deoptimizations_of stumble)" -gt 50

run surprise -Xbatch "$only"
expect pick "$(tiers_of pick)" = '1 1'
expect 'failed speculations' "$(deoptimizations_of pick)" = 5
run tree -Xbatch "$only" -XX:-TieredCompilation -XX:CompileThreshold=200
expect 'failed speculations within one recursion' "$(deoptimizations_of tree)" -lt 200
run late -Xbatch '-XX:CompileCommand=compileonly,*::applyAsInt' -XX:TieredStopAtLevel=1
exits=$(grep -c 'Waiter.applyAsInt.* UNRESOLVED' log)
expect 'exits for the missing class' "$exits" -gt 30
expect 'exits for the missing class' "$exits" -lt 200
run churn -Xbatch "$only" -XX:TieredStopAtLevel=1
expect 'compilations for 200 targets' "$(tiers_of constant | wc -w)" -lt 30

# The interpreter's result says that LLVM was not loaded.
run short
exit $status
