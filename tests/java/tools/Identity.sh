# -version, the properties and the release file name Kiln and its version, and keep all that says which Java this is.
# stock: no
set -euo pipefail
version=$(sed -n "1s/.* version: '\([^']*\)'.*/\1/p" "$ROOT/meson.build")

"$JAVA" -version 2> ours
"$STOCK_HOME/bin/java" -version 2> theirs
[[ $(wc -l < ours) == 3 && $(head -n 1 ours) == "$(head -n 1 theirs)" ]]
build=$(sed -n '2s/.*(\(build .*\))/\1/p' theirs)
grep -Fx "OpenJDK 64-Bit Kiln VM Kiln-$version ($build, mixed mode)" ours

"$JAVA" -XshowSettings:properties -version 2> properties
grep -Fx '    java.vendor = Kiln' properties
grep -Fx "    java.vendor.version = Kiln-$version" properties

printf '%s\n' 'IMPLEMENTOR="Kiln"' "IMPLEMENTOR_VERSION=\"Kiln-$version\"" | diff - <(grep ^IMPLEMENTOR "$JAVA_HOME/release")
diff <(grep -v ^IMPLEMENTOR "$STOCK_HOME/release") <(grep -v ^IMPLEMENTOR "$JAVA_HOME/release")
