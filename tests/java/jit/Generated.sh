# A few generated programs give the stock JVM's answers in every tier, and when they are deoptimized or interrupted at
# random. So do the saved listings.
# stock: no
# needs: libasm-java
# jars: asm
# javac:
# timeout: 300
set -eu
cd "$ROOT"
python3 -m tests.fuzz.programs --count 12 --flags="$VM_FLAGS"
python3 -m tests.fuzz.programs --seed 17 --count 8 --mode optimised --flags="-XX:StressDeoptimizationInterval=2000 $VM_FLAGS"

bytecode() { python3 -m tests.fuzz.programs --jdk "$STOCK_HOME" --flags="$VM_FLAGS" --mode optimised "$@"; }
bytecode --mode llvm "$DATA"/*.listing
interruptions=(--interrupt redefinitions)
((RELEASE < 21)) || interruptions+=(--interrupt yields)
report=$(bytecode --bytecode --count 8 "${interruptions[@]}") || { echo "$report" && exit 1; }
[[ $report != *"Interrupted by 0 "* ]]
