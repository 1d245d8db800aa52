# HotSpot's names and switches for intrinsics make the library's own methods run, with the same results.
# stock: no
# javac:
set -eu
trap 'echo "failed at line $LINENO"' ERR
run() { "$JAVA" $VM_FLAGS -cp "$CLASSES" -Xlog:intrinsics:stderr:none -XX:+UnlockDiagnosticVMOptions "$@" Work > out 2> err; }
disabled() { sed -nE 's|^.*/(\w+\.\w+)\(.* a flag disables it|\1|p' err | sort -u | xargs; }

run
[[ -z $(disabled) ]]
mv out expected
run -XX:DisableIntrinsic=_bitCount_i,_getClass -XX:-UseSHA256Intrinsics -XX:-UseCRC32Intrinsics -XX:ControlIntrinsic=+_updateCRC32
[[ $(disabled) == 'CRC32.updateByteBuffer0 CRC32.updateBytes0 Integer.bitCount SHA2.implCompress0' ]]
grep -q 'no effect in Kiln: _getClass$' err
cmp out expected

everything=$(grep -oP '[" ]\K_\w+' "$ROOT/runtime/model/intrinsic_control.c" | paste -sd ,)
run -Xbatch -XX:TieredStopAtLevel=3 "-XX:DisableIntrinsic=$everything"
cmp out expected
if run -XX:ControlIntrinsic=_dsin; then false; fi
grep -q "Missing +/- before '_dsin'" out
