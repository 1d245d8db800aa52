# The runner gives each test the releases that it asks for, and names those on which nothing ran.
# stock: no
# releases: 17
# unsanitized: address undefined
set -euo pipefail
trap 'echo "line $LINENO failed"; cat out' ERR
runner() { env -u KILN_SANITIZER KILN_BUILD="$BUILD" python3 -B -m tests.run "$@" > out 2>&1; }

# A project of three tests, and a stand-in for a second JDK that is good enough for scripts.
mkdir -p tests/java/area cache/kiln-jdk25/lib/jvm/{bin,lib/server}
cp "$ROOT"/tests/*.py tests
other=$PWD/cache/kiln-jdk25/lib/jvm
touch "$other"/{bin/{java,javac},lib/{modules,server/libjvm.so}}
echo 'JAVA_VERSION="25.0.1"' > "$other/release"
mkdir -p build/{tools,meson-info}
cp "$BUILD"/tools/{kiln,make-jdk,release} build/tools && ln -s "$BUILD/jdk" build && echo '[]' | tee build/meson-info/intro-{tests,buildoptions}.json
BUILD=$PWD/build
export XDG_CACHE_HOME=$PWD/cache
script() { printf '%s\n' '# stock: no' '# modes: quick compiled' "$2" 'grep "JAVA_VERSION=\"$RELEASE" "$JAVA_HOME/release"' > "tests/java/area/$1.sh"; }
script Any ''
script Old '# releases: 17'
script New '# releases: 25'
runs() { sed -n 's/^ok .* area\///p' out | tr -d '()' | paste -sd ' '; }

runner --jdk 17 --jdk "$other"
[[ $(runs) == 'Any quick, JDK 17 Any compiled, JDK 17 Old quick, JDK 17 Old compiled, JDK 17 Any compiled, JDK 25 New quick, JDK 25 New compiled, JDK 25' ]]
grep 'JDK 21: no test ran, since it was not asked for' out
runner --jdk 25 Any
[[ $(runs) == 'Any quick, JDK 25 Any compiled, JDK 25' ]]
runner --all New
grep -Fx "JDK 25: $other" out

# refuses MESSAGE ARGUMENT...
refuses() {
    runner "${@:2}" && exit 1
    grep "$1" out
}
refuses 'No test matches on these releases' --jdk 17 New
refuses 'and not 19' --jdk 19
refuses 'is not a JDK' --jdk tests
script Mistyped '# releases: 52'
refuses 'knows no release 52'
