# A VM that cannot start says why on standard output, and exits with 1.
set -eu
try() {
    echo "== $*"
    "$JAVA" $VM_FLAGS "$@" -version 2> /dev/null | grep -vE '^\s+at ' | head -2
    echo "exit ${PIPESTATUS[0]}"
}
try -Xmx1k
try -Xms2g -Xmx1g
try -Xss1k
try -XX:+UseG1GC -XX:+UseSerialGC
try --add-modules no.such.module
try --patch-module java.base=a --patch-module java.base=b
try -Djava.system.class.loader=Missing -Xshare:off
try -Xss136k
"$JAVA" $VM_FLAGS -Djava.security.manager=Missing -version | grep -o 'at java.lang.System.initPhase3'
