# The images that Kiln's jpackage and jlink make hold Kiln, and run it wherever they are put.
# stock: no
# javac:
# unsanitized: address undefined
source "$ROOT/tests/java/support/tools.sh"
"$JAVA_HOME/bin/jlink" --list-plugins > out
grep -e '--disable-plugin kiln keeps HotSpot' out
if [[ ! -d $STOCK_HOME/jmods && $("$STOCK_HOME/bin/jlink" --help) != *'run-time image enabled'* ]]; then
    exit 0 # this JDK cannot make images
fi

# jpackage runs jlink's code, so one image shows both.
mkdir input && "$STOCK_HOME/bin/jar" --create --file input/app.jar --main-class Packaged -C "${CLASSES%%:*}" .
echo '--type app-image --name app --input input --main-jar app.jar --add-modules java.base' > options
"$JAVA_HOME/bin/jpackage" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC @options --jlink-options --no-header-files \
    --java-options '-Xbatch -XX:-TieredCompilation -XX:CompileThreshold=100'
mv app 'moved app'
[[ $('moved app/bin/app') == 'Kiln libjvm.so libkiln-llvm.so' ]]

image='moved app/lib/runtime'
"$image/bin/java" -version 2>&1 | grep 'Kiln VM'
grep -Fx 'IMPLEMENTOR="Kiln"' "$image/release"
grep "^JAVA_VERSION=\"$RELEASE" "$image/release"
grep -c 'LLVM Exceptions' "$image/legal/kiln/LICENSE"
[[ -z $(find "$image/lib/server" -type l) ]]
