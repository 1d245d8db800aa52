# A log that cannot be written never stops the program: not on a full disk, and not at the limit on a file's size.
set -eu
"$JAVA" $VM_FLAGS -Xlog:all=debug:/dev/full::filecount=0 -version 2> /dev/null | grep -v '^\[' || echo "exit ${PIPESTATUS[0]}"
ulimit -f 40
"$JAVA" $VM_FLAGS -Xlog:class+load:classes.log -Xshare:off --list-modules | grep -c '^java.base'
