# A run with a cache expects the memory that its training run needed, even in a heap that is too small for it.
# unstressed: trained
# javac:
# stock: no
set -euo pipefail
run() { "$JAVA" $VM_FLAGS -cp "$CLASSES" "$@" | tail -1; }
[[ $(run -Xmx128m -XX:AOTCacheOutput=cache Filler 40) == 40 ]]
[[ $(run -Xmx16m -XX:AOTCache=cache -Xlog:aot:log Filler 4) == 4 ]]
grep -qE 'Footprint: .* ([4-9][0-9]|1[0-2][0-9]) MB of heap' log || grep -q 'Footprint: .*one processor' log
