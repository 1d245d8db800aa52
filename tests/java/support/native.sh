# For scripts that test native code. Compiles C against the JDK's headers.
compile_c() {
    clang-22 -O1 -Wall -Werror -pthread -I"$STOCK_HOME/include" -I"$STOCK_HOME/include/linux" "$@"
}

compile_java() {
    "$STOCK_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d . "$@"
}
