# What a crash leaves behind, and the flags that decide it.
# javac:
# stock: no
# unsanitized: address undefined
set -eu
. "$ROOT/tests/java/support/native.sh"
ulimit -c 0
compile_host

# Prints the status, and the places that hold the Java frames.
crash() {
    rm -rf run && mkdir run && ln host run/
    (cd run && run_host "$@" > stdout 2> stderr; rm host; echo "$*:" "$(tail -1 stdout):" \
        $(grep -l '^ *Guest.main' -- * | sed 's/[0-9]\+/N/'))
}
mkfifo unread
{
    crash wild
    grep -c -e '^java.home: ' -e 'libjvm.so$' run/hs_err_pid*.log | grep -qv '^[01]$'
    crash wild -XX:ErrorFile=named-%p.txt
    crash wild -XX:ErrorFile=missing/folder
    crash wild -XX:+ErrorFileToStdout
    crash wild -XX:+ErrorFileToStderr
    crash wild -XX:-CreateCoredumpOnCrash
    crash wild -XX:+SuppressFatalErrorMessage '-XX:OnError=echo Guest.main > told'
    crash wild '-XX:OnError=cp hs_err_pid%p.log first' '-XX:OnError=cp first second'
    crash wild -XX:ErrorFile=../unread -XX:ErrorLogTimeout=1 '-XX:OnError=echo Guest.main > told'
    crash malloc -XX:+StartAttachListener '-XX:OnError=ls /tmp/hsperfdata_*/%p /tmp/.java_pid%p > ../published'
    grep -q '^END\.$' run/hs_err_pid*.log
} > output

# The tools' files last until the commands have run, and no longer.
[[ $(wc -l < published) == 2 ]]
while read -r file; do
    [[ ! -e $file ]] || { echo "$file is left behind"; exit 1; }
done < published
diff - output <<'END'
wild: status 134: hs_err_pidN.log stderr
wild -XX:ErrorFile=named-%p.txt: status 134: named-N.txt stderr
wild -XX:ErrorFile=missing/folder: status 134: hs_err_pidN.log stderr
wild -XX:+ErrorFileToStdout: status 134: stdout
wild -XX:+ErrorFileToStderr: status 134: stderr
wild -XX:-CreateCoredumpOnCrash: status 1: hs_err_pidN.log stderr
wild -XX:+SuppressFatalErrorMessage -XX:OnError=echo Guest.main > told: status 134:
wild -XX:OnError=cp hs_err_pid%p.log first -XX:OnError=cp first second: status 134: first hs_err_pidN.log second stderr
wild -XX:ErrorFile=../unread -XX:ErrorLogTimeout=1 -XX:OnError=echo Guest.main > told: status 134: told
malloc -XX:+StartAttachListener -XX:OnError=ls /tmp/hsperfdata_*/%p /tmp/.java_pid%p > ../published: status 134: hs_err_pidN.log stderr
END
