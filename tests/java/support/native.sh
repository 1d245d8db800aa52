# For scripts that test native code. Compiles C against the JDK's headers.
compile_c() {
    clang-22 -O1 -Wall -Werror -pthread -I"$STOCK_HOME/include" -I"$STOCK_HOME/include/linux" "$@"
}

compile_java() {
    "$STOCK_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d . "$@"
}

# Builds $DATA/host.c, which includes host.h, as ./host. It runs on whichever VM LD_LIBRARY_PATH names.
compile_host() {
    compile_c -D_GNU_SOURCE -I"$ROOT" -o host "$DATA/host.c" -L"$JAVA_HOME/lib/server" -ljvm
    export LD_LIBRARY_PATH=$JAVA_HOME/lib/server
}

# run_host SCENARIO [OPTION...] prints the scenario, the host's output and its status.
run_host() {
    local status=0
    echo "== $1"
    # shellcheck disable=SC2086
    ./host "$1" $VM_FLAGS -Djava.class.path="$CLASSES" "${@:2}" || status=$?
    echo "status $status"
}
