# PrintCompilation shows whether, and at which tier, a method is compiled under each execution mode and threshold.
# timeout: 180
# unstressed: trained
# javac:
set -eu
export CLASSPATH=$CLASSES
run() {
    echo "== $*"
    "$JAVA" $VM_FLAGS -Xmixed -Xbatch -XX:+PrintCompilation "$@" Work > log 2> result
    echo "result $(cat result)"
}
compiled() {
    for method; do echo "$method compiled $(($(grep -c -E "^ *[0-9]+ +[0-9]+ .* Work::$method \(" log) > 0))"; done
}
top_tier() { echo "top tier of hot: $(sed -n -E 's/.* ([0-4]) +Work::hot .*/\1/p' log | sort | tail -1)"; }

run; compiled hot cold; top_tier
run -Xint; compiled hot cold
run -XX:TieredStopAtLevel=0; compiled hot
run -XX:+TieredCompilation -XX:TieredStopAtLevel=1; top_tier
run -XX:-TieredCompilation -XX:CompileThreshold=100; compiled hot warm cold
run -XX:-TieredCompilation -XX:CompileThreshold=20000; compiled hot warm cold
run -XX:CompileCommand=exclude,Work::hot; compiled hot
