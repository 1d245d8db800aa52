# Each section is written and read, unless its flag turns it off. One that is for another heap is passed over alone.
# modes: compiled
# stock: no
# unstressed: trained wide aligned
# javac:
source "$ROOT/tests/java/support/tools.sh"
set -o errtrace
run() { ends 0 "$JAVA" $VM_FLAGS -XX:+UnlockDiagnosticVMOptions -Xlog:aot "$@" Main && grep -qx 49995000 out; }
sections_read() { [[ $(sed -nE 's/.*Read [1-9].* entries of (.*) \(.*/\1/p' out | paste -sd,) == "$1" ]]; }

run -XX:AOTCacheOutput=all.aot
run -XX:AOTCache=all.aot
sections_read 'profiles,verdicts,footprint,machine code'
run -XX:AOTCache=all.aot -XX:-AOTReplayTraining -XX:-AOTVerdicts -XX:-AOTPrefault -XX:-AOTCode
sections_read ''

run -XX:SharedArchiveFile=all.aot -Xshare:on -XX:ObjectAlignmentInBytes=16
sections_read 'profiles,verdicts,footprint'
grep 'machine code in the AOT cache all.aot cannot be used: it is for another heap layout' err
ends 1 "$JAVA" $VM_FLAGS -XX:AOTCache=all.aot -XX:ObjectAlignmentInBytes=16 -XX:AOTMode=on Main
grep 'another heap layout' out

run -XX:AOTCacheOutput=less.aot -XX:-AOTRecordTraining -XX:-AOTVerdicts -XX:-AOTCode
run -XX:AOTCache=less.aot
sections_read footprint
