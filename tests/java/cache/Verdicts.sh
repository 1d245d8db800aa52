# A cached verdict counts only while the classes that it asked about give the same answers. With a cache, the same
# classes are loaded in the same order, and the same errors are thrown, as without one.
# unstressed: trained
# javac:
# stock: no
set -euo pipefail
export LC_ALL=C
cp -r "${CLASSES%%:*}" trained
run() { "$JAVA" $VM_FLAGS -cp trained "$@" | sed '/VM warning/d'; }
run -XX:AOTCacheOutput=cache Zoo trained > /dev/null

# Runs the classes in `changed`. Their output must have the first text, and the cache's log the second.
expect() {
    run "${@:3}" Zoo changed > cold
    run "${@:3}" -XX:AOTCache=cache -Xlog:aot=debug:file=log::filecount=0 Zoo changed > warm
    diff cold warm
    grep -q "$1" warm || { echo "no '$1' in:"; cat warm; exit 1; }
    grep -q "$2" log || { echo "no '$2' in:"; cat log; exit 1; }
    rm -r changed
    cp -r trained changed
}
cp -r trained changed

expect 'Keeper is linked' 'verdict on Keeper holds'
expect 'Keeper is linked' 'Verdicts: 0 used.* 0 classes needed no format check' -Xverify:all

sed -i s/Animal/Planet/g changed/Dog.class
expect 'VerifyError: Bad return type' 'verdict on Keeper depends on a class that has changed'

sed s/Guarded/Exposed/g changed/pen/Guarded.class > changed/pen/Exposed.class
expect 'VerifyError: Bad access to protected' 'verdict on Visitor depends on a class that has changed'

# The class whose method Stranger calls becomes its superclass, and swaps that method's name with a protected one's.
sed -i s/Exposed/Guarded/g changed/Guest.class
sed -i -e s/touch/_____/ -e s/greet/touch/ -e s/_____/greet/ changed/pen/Guarded.class
expect 'VerifyError: Bad access to protected' 'verdict on Stranger depends on a class that has changed'

rm changed/Dog.class
expect 'NoClassDefFoundError: Dog' 'verdict on Visitor holds'

truncate -s -1 changed/Keeper.class
expect 'ClassFormatError' 'verdict on Visitor holds'
