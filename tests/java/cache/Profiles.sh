# What a method's saved profile does for it, and what it must not do. Counts alone decide under -Xbatch.
# unstressed: trained
# javac:
# stock: no
set -eu
only=(-XX:CompileCommand=quiet '-XX:CompileCommand=compileonly,Work*::*' '-XX:CompileCommand=dontinline,Work*::hot')
java() {
    "$JAVA" $VM_FLAGS -Xbatch -XX:TieredStopAtLevel=3 -XX:+UnlockDiagnosticVMOptions -XX:+VerifyIR "${only[@]}" \
        -cp "$CLASSES" "$@"
}

# run PROGRAM INPUT OPTIONS...: leaves the VM's reports in `log`, and compares the result with the interpreter's.
run() {
    title="$*"
    java -XX:+PrintCompilation -Xlog:deoptimization,aot=debug "${@:3}" Work "$1" "$2" > log 2> result || { cat log result; exit 1; }
    [[ -f expected.$1.$2 ]] || java -Xint Work "$1" "$2" 2> "expected.$1.$2"
    diff result "expected.$1.$2"
}
expect() { test "$2" "$3" "$4" || { cat log; echo "$title: $1 is '$2', and should be $3 '$4'"; exit 1; }; }
tiers_of() { sed -n -E "s/.* ([1-4]) +$1 \([0-9]+ bytes\)$/\1/p" log | xargs; }
exits_from() { grep -c "cid=.* $1(.* at .* ${2:-}" log || true; }

# A method skips tier 2, and its code has the branch, the class and the exception that came late in training.
run surprises same -XX:AOTCacheOutput=cache
expect 'the exits in training' "$(exits_from Work.hot)" -gt 0
run surprises same -XX:AOTCache=cache
expect 'the tiers' "$(tiers_of Work::hot)" = '1 3'
expect 'the exits' "$(exits_from Work.hot)" = 0
expect 'the report' "$(grep -c 'Optimised from its saved profile: Work::hot' log)" = 1
run surprises same -XX:AOTCache=cache -XX:-AOTResolveAhead
expect 'the exits' "$(exits_from Work.hot UNRESOLVED)" -gt 0
run surprises short -XX:AOTCache=cache -XX:-AOTCompileAhead
expect 'the tiers of a short run' "$(tiers_of Work::hot)" = ''
run surprises same -XX:AOTCache=cache -XX:-AOTReplayTraining
expect 'the first tiers' "$(tiers_of Work::hot | cut -c1-3)" = '1 2'

# A run that uses a cache and writes the next keeps what it did not learn again.
run surprises short -XX:AOTCache=cache -XX:AOTCacheOutput=next
expect 'the tiers of a short run' "$(tiers_of Work::hot)" = 1
run surprises same -XX:AOTCache=next
expect 'the tiers' "$(tiers_of Work::hot)" = '1 3'

# A program that turns to something else is profiled again.
run surprises other -XX:AOTCache=cache
expect 'the tiers' "$(tiers_of Work::hot)" = '1 3 1 2 3'

# No class is loaded or initialised, and no loader is asked, for a path that only training took.
run paths all -XX:AOTCacheOutput=cache
run paths few -XX:AOTCache=cache
expect 'the first tier' "$(tiers_of WorkPaths::hot | cut -c1)" = 1

# A class that died in training is known, whichever loader defines it, and nothing keeps it alive.
run loaders 1 -XX:AOTCacheOutput=cache
run loaders 3 -XX:AOTCache=cache
expect 'the tiers' "$(tiers_of WorkPlugin::hot)" = '1 3 1 3 1 3'

# A method that was hot in training is young until this run has called it enough.
run locals long -XX:AOTCacheOutput=cache
run locals short -XX:AOTCache=cache
expect 'the tiers' "$(tiers_of Work::guarded)" = 1
