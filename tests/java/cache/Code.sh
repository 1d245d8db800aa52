# LLVM's code comes from the cache, and gives the right answers: with classes at other addresses, when it is deoptimized, and
# when a class that is loaded later proves it wrong. It holds none of the program's data. Stale.sh changes the classes.
# unstressed: trained
# javac:
set -euo pipefail
export SECRET=7a3c9e51d2b86f04 PIN=48611

run() {
    local own=(-Xbatch -XX:-TieredCompilation -XX:CompileThreshold=200 -XX:+VerifyIR '-XX:CompileCommand=quiet'
        '-XX:CompileCommand=compileonly,Work::*' '-Xlog:aot=debug,deoptimization:log')
    if [[ $JAVA -ef $STOCK_HOME/bin/java ]]; then own=(); else own+=("${@:2}"); fi
    rm -f log
    "$JAVA" $VM_FLAGS "${own[@]}" -cp "$CLASSES" Main "$1"
}

logged() {
    [[ $JAVA -ef $STOCK_HOME/bin/java ]] || grep -q "$1" log || { echo "not logged: $1"; cat log; exit 1; } >&2
}

all_were_used() {
    for method in allocate classify dispatch measure recover sum conceal; do logged "Used code of Work::$method"; done
}

run usual -XX:AOTCacheOutput=code.aot
logged 'Did not keep code of Work::unlock'
if [[ -e code.aot ]]; then
    bytes=$(od -An -v -tx1 code.aot | tr -d ' \n')
    # The secret as a long, and each half of it as text.
    for trace in 046fb8d2519e3c7a 3761336339653531 6432623836663034; do
        [[ $bytes != *$trace* ]] || { echo "the cache holds $trace"; exit 1; } >&2
    done
fi

SECRET=0123456789abcdef PIN=50021 run shuffled -XX:AOTCache=code.aot -XX:StressGCInterval=5000
all_were_used

run surprising -XX:AOTCache=code.aot
all_were_used
logged 'Work[.:]*allocate.*UNREACHED'

run extended -XX:AOTCache=code.aot
logged 'Could not use code of Work::measure'

run usual -XX:AOTCache=code.aot -XX:-UseSuperWord
logged 'Could not use code of Work::sum'

# A heap of 31 GB has such references. Their base is in the code.
run usual -XX:AOTCacheOutput=based.aot -XX:ReferenceEncoding=based
run usual -XX:AOTCache=based.aot -XX:ReferenceEncoding=based
all_were_used

# With tiers, the cached code takes the place of tier 3's.
tiered=(-XX:+TieredCompilation -XX:+PrintCompilation -XX:+DisplayVMOutputToStderr)
run long -XX:AOTCacheOutput=code.aot "${tiered[@]}" 2> compilations
run long -XX:AOTCache=code.aot "${tiered[@]}" 2> compilations
logged 'Used code of Work::sum'
[[ $JAVA -ef $STOCK_HOME/bin/java ]] || grep -q ' 4 .*Work::sum.*from the AOT cache' compilations
