# For the scripts that test kiln, kiln-bench and kiln-tune.
set -euo pipefail
trap 'echo "line $LINENO failed"; tail -n 30 out err' ERR
PATH=$BUILD/tools:$PATH
export CLASSPATH=$CLASSES TMPDIR=$PWD/tmp
mkdir tmp
touch out err

# over_this_release TOOL: from now on TOOL gets --jdk, if the test runs on another release than the default one.
over_this_release() {
    ((RELEASE != 17)) || return 0
    mkdir -p wrappers
    printf '#!/bin/bash\nexec %q --jdk %q "$@"\n' "$BUILD/tools/$1" "$STOCK_HOME" > "wrappers/$1"
    chmod +x "wrappers/$1"
    PATH=$PWD/wrappers:$PATH
}

# ends STATUS COMMAND...: runs it into the files out and err. It must leave no temporary file.
ends() {
    local status=0
    "${@:2}" > out 2> err || status=$?
    [[ $status == "$1" && -z $(ls tmp) ]]
}

# interrupt_when CONDITION COMMAND...: as `ends 130`, with SIGINT sent once the shell's CONDITION holds.
interrupt_when() {
    local status=0
    : > err
    env --default-signal=INT "${@:2}" > out 2> err &
    until eval "$1"; do
        kill -0 $!
        sleep 0.02
    done
    kill -INT $!
    wait $! || status=$?
    [[ $status == 130 && -z $(ls tmp) ]]
}

# documents_its_options TOOL
documents_its_options() {
    "$1" --help | grep -oE -- '--[a-z][a-z-]+' | grep -v help > options
    (($(wc -l < options) > 5))
    while read -r option; do
        tr -d '\\' < "$ROOT/tools/man/$1.1" | grep -c -- "^\.B.* $option\b" > /dev/null
    done < options
}
