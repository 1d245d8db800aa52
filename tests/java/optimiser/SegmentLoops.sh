# Loops over memory segments lose their checks of bounds, alignment, owner and liveness, and so are vectorised. They
# still throw where they must.
# releases: 21 25
# unstressed: trained
set -euo pipefail
"$STOCK_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 --enable-preview --release "$RELEASE" -d . "$DATA/Kernels.java"
options=(--enable-preview -cp .)
if [ "$JAVA_HOME" = "$STOCK_HOME" ]; then exec "$JAVA" "${options[@]}" Kernels; fi
"$JAVA" $VM_FLAGS "${options[@]}" -Xbatch -XX:-TieredCompilation -XX:CompileThreshold=2000 -XX:+VerifyIR \
    -XX:CompileCommand=compileonly,'Kernels::*' \
    -XX:CompileCommand=print,'Kernels::by*' -XX:CompileCommand=print,Kernels::between \
    -XX:CompileCommand=print,Kernels::inHeap Kernels > output
grep '^> ' output
vectorised=$(awk '/^Kernels::/ { method = $1 } /add <[0-9]+ x i32>/ { print method }' output | sort -u)
for method in byLongIndex byIntIndex byIntOffset byLongOffset byHandle byAnyKind between inHeap; do
    grep -qx "Kernels::$method" <<< "$vectorised" || { echo "$method is not vectorised"; exit 1; }
done
