# The VM learns the release from the module image, and refuses one that it does not know in one line.
# releases: 17
# stock: no
set -eu
mkdir -p home/bin home/lib
cp "$JAVA" home/bin
for entry in "$JAVA_HOME"/lib/*; do ln -s "$entry" home/lib; done
rm home/lib/modules home/lib/server
mkdir home/lib/server
cp "$JAVA_HOME/lib/server/libjvm.so" home/lib/server
python3 - "$JAVA_HOME/lib/modules" <<'END'
import sys
image = open(sys.argv[1], "rb").read()
open("home/lib/modules", "wb").write(image.replace(b"\xca\xfe\xba\xbe\0\0\0\x3d", b"\xca\xfe\xba\xbe\0\0\0\x43"))
END
status=0
home/bin/java -version > out 2>&1 || status=$?
[[ $status == 1 ]]
printf '%s\n' 'Error occurred during initialization of VM' "Kiln runs Java 17, 21 and 25, but $PWD/home is Java 23" | diff - out
