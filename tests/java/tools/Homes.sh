# kiln --jdk makes a JAVA_HOME on first use, with no root, whoever else starts then, and follows the JDK's updates.
# stock: no
# releases: 17
# javac:
# unsanitized: address undefined
source "$ROOT/tests/java/support/tools.sh"
here=$(pwd -P)
cp -r "${CLASSES%%:*}" classes
export CLASSPATH=$here/classes

# An installation of this test's own, so that the build gets no homes.
mkdir -p installation/tools
cp "$BUILD"/tools/{kiln,kiln-bench,kiln-tune,libjvm.so,make-jdk,image-tool,release} installation/tools
PATH=$here/installation/tools:$PATH
image='my image [1] $x'
"$STOCK_HOME/bin/jlink" --add-modules java.base --output "$image"

# Starts that race all run, and agree.
starts=()
for i in 1 2 3 4 5 6; do
    kiln --jdk "$image" Where > "race$i" &
    starts+=($!)
done
for start in "${starts[@]}"; do wait "$start"; done
home=$(kiln --jdk "$image" --home)
[[ $(sort -u race?) == "Kiln VM $home" && $home == "$here"/installation/homes/* && $("$home/bin/java" Where) == "Kiln VM $home" ]]
[[ $(ls -A "$home") == "$(ls "$image")" && ! -e $home/bin/javac ]]

# However the folder is typed it is the same one, and is not made again.
launcher=$(stat -c %i.%z "$home/bin/java")
for typed in "$here/$image" "./$image/" "$image/bin/.." "$here//classes/../$image/." "~/$image"; do
    [[ $(HOME=$here kiln --jdk "$typed" --home) == "$home" && $(HOME=$here kiln --home --jdk="$typed") == "$home" ]]
done
[[ $(stat -c %i.%z "$home/bin/java") == "$launcher" ]]

# What follows java's first argument is the program's.
[[ $(kiln --jdk "$image" Where --jdk x --home) == "Kiln VM $home --jdk x --home" ]]
[[ $("$ROOT/tools/run" --jdk "$STOCK_HOME" Where) == "Kiln VM $("$BUILD/tools/kiln" --jdk "$STOCK_HOME" --home)" ]]
ends 0 kiln-bench --jdk "$image" -n 2 -c full --json runs.json -- Where
grep -F "\"java\": \"$home/bin/java\"" runs.json

# An update adds and removes files, or changes the launchers, or points a link elsewhere.
touch "$image/lib/libnew.so" && rm "$image/bin/keytool"
kiln --jdk "$image" Where
[[ -e $home/lib/libnew.so && ! -e $home/bin/keytool ]]
rm "$image/lib/libnew.so" && echo >> "$image/bin/java"
kiln --jdk "$image" Where
[[ ! -L $home/lib/libnew.so ]]
cmp "$image/bin/java" "$home/bin/java"
ln -s "$image" current
current=$(kiln --jdk current --home)
ln -sfn "$STOCK_HOME" current
[[ $current/lib/modules -ef $STOCK_HOME/lib/modules && $(kiln --jdk current --home) == "$current" && -x $current/bin/javac ]]

# Some builds have no release file.
mv "$image/release" .
kiln --jdk "$image" Where
grep '^JAVA_VERSION="17\.' "$home/release"
mv release "$image"

# An installation with no JDK of its own takes JAVA_HOME's, or else the PATH's. A home of Kiln's stands for its JDK.
mkdir commands && ln -s "../$image/bin/java" commands
[[ $(JAVA_HOME=$image kiln --home) == "$home" && $(JAVA_HOME=$home kiln --home) == "$home" ]]
[[ $(JAVA_HOME='' PATH=commands:$PATH kiln --home) == "$home" && $(kiln --jdk "$home" --home) == "$home" ]]

# A home that was damaged, or whose installation was moved, serves again.
rm -r "$home/bin"
kiln --jdk "$image" Where
mv installation moved
[[ $(moved/tools/kiln --jdk "$image" Where) == "Kiln VM ${home/installation/moved}" ]]
mv moved installation

# refused MESSAGE ARGUMENT...: in one line, and with nothing made.
refused() {
    local before
    before=$(ls installation/homes)
    ends 1 "${@:2}"
    [[ $(wc -l < err) == 1 && $(< err) == *"$1"* && ! -s out && $(ls installation/homes) == "$before" ]]
}
mkdir -p conda/lib/jvm/bin && cp "$image"/release conda/lib/jvm && cp "$image"/bin/java conda/lib/jvm/bin
refused 'found no JDK' env -u JAVA_HOME PATH=installation/tools kiln Where
refused 'needs the folder' kiln --jdk
refused 'needs the folder' kiln --jdk '' Where
refused 'no such folder' kiln --jdk mistyped Where
refused 'no such folder' kiln-tune --jdk mistyped -- Where
refused 'no readable bin/java' kiln --jdk classes --home
refused 'the folder that holds bin/java' kiln --jdk "$image/bin/java" Where
refused "but $here/conda/lib/jvm is" kiln --jdk conda Where
refused 'no lib/modules' kiln --jdk conda/lib/jvm Where
refused 'runs nothing' kiln --jdk "$image" --home Where
for version in 8:1.8.0_402 11:11.0.2 22:22 170:170; do
    printf 'JAVA_VERSION="%s"\r\n' "${version#*:}" > conda/lib/jvm/release
    refused "is JDK ${version%:*}, and Kiln runs over JDK 17, 21 or 25" kiln --jdk conda/lib/jvm Where
done

# A user who may not write in the installation shares what is there, and keeps the rest in the cache folder.
as_user=(env -u XDG_CACHE_HOME HOME="$here/user")
((EUID != 0)) || as_user+=(setpriv --reuid 65534 --regid 65534 --clear-groups)
cp -r installation second && rm -r second/homes
chmod -R a+rX . && mkdir -m 777 user
chmod a-w installation second
trap 'chmod u+w installation second' EXIT
[[ $("${as_user[@]}" kiln --jdk "$image" Where) == "Kiln VM $home" ]]
first=$("${as_user[@]}" kiln --jdk "$STOCK_HOME" --home)
second=$("${as_user[@]}" second/tools/kiln --jdk "$STOCK_HOME" --home)
[[ $first == "$here"/user/.cache/kiln/homes/* && $("${as_user[@]}" "$first/bin/java" Where) == "Kiln VM $first" ]]
[[ $first/lib/server/libjvm.so -ef installation/tools/libjvm.so && $second/lib/server/libjvm.so -ef second/tools/libjvm.so ]]
refused 'cannot write' "${as_user[@]}" env XDG_CACHE_HOME="$here/second" second/tools/kiln --jdk "$image" Where
