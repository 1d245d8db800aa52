# Includes point only down the floors, and the check notices one that does not.
# stock: no
set -eu
python3 "$ROOT/tests/floors.py" "$ROOT"

mkdir -p gc runtime/model
echo '#include "classfile/symbol.h"' > gc/sideways.c
echo '#include "runtime/link/load.h"' > runtime/model/upward.h
python3 "$ROOT/tests/floors.py" . 2> faults && exit 1
grep 'gc/sideways.c may not include' faults
grep 'runtime/model/upward.h may not include' faults
