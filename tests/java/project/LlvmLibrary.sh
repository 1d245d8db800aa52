# Kiln's LLVM needs only glibc, exports only what Kiln calls, and leaves nothing for exit() to destroy. Without it,
# programs still run.
# stock: no
# releases: 17
# javac:
# unsanitized: address undefined
set -euo pipefail
library=$BUILD/tools/libkiln-llvm.so
readelf -d "$library" | sed -n 's/.*NEEDED.*\[\(.*\)]/\1/p' > needed
grep -Fx libc.so.6 needed
if grep -vE '^(libc|libm|ld-linux.*)\.so' needed; then exit 1; fi

grep -ohP '\bX\(\K[A-Z]\w+' "$ROOT"/jit/llvm/{llvm_api.h,*/target.h} | sed 's/^/LLVM/' | sort -u > called
nm -D --defined-only --just-symbols "$library" | sort | diff called -
nm -D --undefined-only --just-symbols "$library" > imported
if grep -E 'atexit@|^_Z' imported; then exit 1; fi

# A pass that Kiln names is there, and one that it does not is gone.
nm --just-symbols "$library" > symbols
grep -c '^_ZN4llvm17LoopVectorizePass3run' symbols
if grep '^_ZN4llvm14AttributorPass3run' symbols; then exit 1; fi

compiled=(-Xbatch -XX:-TieredCompilation -XX:CompileThreshold=200 -cp "$CLASSES" Mapped)
[[ $("$JAVA" "${compiled[@]}") == "332833500 libkiln-llvm.so" ]]
mkdir alone && cp "$BUILD/tools/libjvm.so" alone
[[ $("$JAVA" -XXaltjvm="$PWD/alone" "${compiled[@]}" 2> err) == 332833500 ]]
grep "LLVM cannot be used: $(pwd -P)/alone/libkiln-llvm.so" err
