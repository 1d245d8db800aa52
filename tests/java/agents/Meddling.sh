# Generated programs give the stock JVM's answers while an agent keeps rewriting their locals with the same values,
# setting breakpoints, stepping them and listening for their exceptions.
# stock: no
# slow: default
# timeout: 300
set -eu
cd "$ROOT"
report=$(python3 -m tests.fuzz.programs --jdk "$STOCK_HOME" --count 20 --mode optimised --mode tiered --interrupt stops \
    --flags="$VM_FLAGS") || { echo "$report" && exit 1; }
[[ $report != *"Interrupted by 0 "* ]]
