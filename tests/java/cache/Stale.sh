# A cache that was trained on older classes gives the answers of the present ones: after a change to a constant, a superclass,
# the layout of fields, a static final and an inlined body.
# modes: quick compiled
# unstressed: trained
# javac:
set -euo pipefail
cp -r "$CLASSES" older
for file in older/*_older.class; do LC_ALL=C sed 's/_older/_newer/g' "$file" > "${file/_older/_newer}"; done

if [[ $JAVA -ef $STOCK_HOME/bin/java ]]; then
    run() { "$JAVA" -cp "$1" Main; }
else
    run() { "$JAVA" $VM_FLAGS -cp "$@" Main; }
fi
run older -XX:AOTCacheOutput=older.aot
run older -XX:AOTCache=older.aot -XX:AOTMode=on -Xlog:aot=debug:unchanged
run "$CLASSES" -XX:AOTCache=older.aot -XX:AOTCacheOutput=newer.aot -Xlog:aot=debug:log
run "$CLASSES" -XX:AOTCache=newer.aot -XX:AOTMode=on
[[ $JAVA -ef $STOCK_HOME/bin/java ]] || grep -q "since training: 5 of the program's" log
if [[ $VM_FLAGS == *-TieredCompilation* ]]; then
    for method in constant superclass layout staticFinal inlined; do
        grep -q "Used code of Main::$method" unchanged
        grep -q "Could not use code of Main::$method" log
    done
fi
