# HotSpot's options write and use Kiln's cache. One that is of no use costs one line on standard error, and no file is lost.
# stock: no
# unstressed: trained
# javac:
source "$ROOT/tests/java/support/tools.sh"
set -o errtrace
umask 022
java() { "$JAVA" $VM_FLAGS -Xlog:aot:log::filecount=0 "$@"; }
silent() { ends 0 java "$@" Main && [[ $(cat out) == ran && ! -s err ]]; }
warns() { ends 0 java "${@:2}" Main && [[ $(cat out) == ran && $(wc -l < err) == 1 ]] && grep -q "$1" err; }
refuses() { ends 1 java "${@:2}" Main && ! grep -qx ran out && grep -q "$1" out err; }
uses() { silent "${@:2}" && grep -q "Opened $1" log; }

silent -XX:AOTCacheOutput=one.aot
uses one.aot -XX:AOTCache=one.aot -XX:AOTMode=on
silent -XX:AOTMode=off -XX:AOTCache=absent -XX:AOTCacheOutput=unwanted.aot
[[ ! -e unwanted.aot ]]

silent -XX:AOTMode=record -XX:AOTConfiguration=%p.conf
ends 0 java -XX:AOTMode=create -XX:AOTConfiguration="$(echo pid*.conf)" -XX:AOTCache=two.aot Main
[[ ! -s out ]]
uses two.aot -XX:AOTCache=two.aot
refuses 'does not exist' -XX:AOTMode=create -XX:AOTConfiguration=absent -XX:AOTCache=two.aot

# The three steps of a script with a base archive and one on top.
ends 0 java -Xshare:dump -XX:SharedArchiveFile=base.jsa
silent -XX:SharedArchiveFile=base.jsa -XX:ArchiveClassesAtExit=top.jsa
uses top.jsa -Xshare:on -XX:SharedArchiveFile=base.jsa:top.jsa
warns 'does not exist' -XX:SharedArchiveFile=top.jsa:absent
grep -q 'Opened top.jsa' log

head -c -1 one.aot > short.aot
warns 'cut short' -XX:AOTCache=short.aot
refuses 'cut short' -XX:AOTCache=short.aot -XX:AOTMode=on
refuses 'cut short' -XX:SharedArchiveFile=short.aot -Xshare:on
warns 'does not exist' -XX:SharedArchiveFile=absent -Xshare:on
silent -XX:AOTCache=short.aot -Xlog:disable
{ head -c -8 one.aot && printf 'damaged!'; } > damaged.aot
refuses 'is damaged' -XX:AOTCache=damaged.aot -XX:AOTMode=on

printf '\xa8\xab\x0b\xf0 and the rest of an archive' | tee hotspot.jsa > kept
warns 'HotSpot wrote it' -Xshare:on -XX:SharedArchiveFile=hotspot.jsa -XX:+AutoCreateSharedArchive
warns 'HotSpot wrote it' -Xshare:on -XX:SharedArchiveFile=hotspot.jsa
refuses 'HotSpot wrote it' -XX:AOTCache=hotspot.jsa -XX:AOTMode=on
cmp hotspot.jsa kept
silent -XX:ArchiveClassesAtExit=hotspot.jsa
uses hotspot.jsa -XX:SharedArchiveFile=hotspot.jsa

# It is made, left alone while it serves, and made again when the program has changed or the file is damaged.
automatic=(-XX:+AutoCreateSharedArchive -XX:SharedArchiveFile=auto.jsa)
silent "${automatic[@]}"
grep -q Wrote log
uses auto.jsa "${automatic[@]}"
grep -q 'up to date' log
ends 0 java "${automatic[@]}" Main Extra
grep -q Wrote log
cp short.aot auto.jsa
silent "${automatic[@]}"
grep -q Wrote log

refuses 'cannot be written: No such file' -XX:AOTCacheOutput=absent/app.aot
warns 'cannot be written: No such file' -XX:ArchiveClassesAtExit=absent/app.jsa
