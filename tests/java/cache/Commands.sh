# jcmd writes the cache of a VM that goes on running, whether or not that was started to train.
# stock: no
# unstressed: trained
# javac:
source "$ROOT/tests/java/support/tools.sh"
set -o errtrace
umask 022

# serve OPTION COMMAND...: gives the commands to a service that has the option, and then lets it end.
serve() {
    coproc SERVICE { exec "$JAVA" $VM_FLAGS -XX:+StartAttachListener "$1" Service; }
    local pid=$SERVICE_PID input=${SERVICE[1]}
    read -r _ <&"${SERVICE[0]}"
    for command in "${@:2}"; do "$JAVA_HOME/bin/jcmd" "$pid" "$command" 2>&1 || true; done > out
    [[ ! -e app.aot ]] || mv app.aot early.aot
    echo >&"$input"
    wait "$pid"
}
is_usable() { ends 0 "$JAVA" $VM_FLAGS -XX:AOTMode=on -XX:AOTCache="$1" -Xlog:aot Service < /dev/null; }

serve -XX:AOTCacheOutput=app.aot 'VM.cds dynamic_dump first.aot' AOT.end_training
grep "Wrote the AOT cache .*/first.aot" out
[[ ! -e app.aot ]]
is_usable first.aot
is_usable early.aot

serve -XX:+RecordDynamicDumpInfo 'VM.cds dynamic_dump'
is_usable java_pid*_dynamic.jsa
grep 'Verdicts: 1 used' out

serve -Dtrains=no 'VM.cds static_dump' AOT.end_training 'VM.cds dynamic_dump absent/app.aot'
grep 'no training run to end' out
grep 'absent/app.aot could not be written' out
is_usable java_pid*_static.jsa
