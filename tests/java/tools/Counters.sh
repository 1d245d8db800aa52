# The counters that are saved at exit have the stock JVM's names under each collector, and count what happened.
# javac:
set -eu
tool() { "$STOCK_HOME/bin/$1" -J-XX:TieredStopAtLevel=1 "${@:2}"; }
snap() { tool jstat -J-Djstat.showUnsupported=true -snap "file://$PWD/$1"; }
run() { "$JAVA" $VM_FLAGS -Xbatch -Xmx64m -Xmn8m "$@" -cp "$CLASSES" Busy; }
holds() { (($1)) && echo "$1" || { echo "does not hold: $1"; exit 1; }; }

for collector in Serial Parallel G1; do
    run -XX:+Use${collector}GC -XX:PerfDataSaveFile=$collector-%p.saved
    snap $collector-[0-9]*.saved > counters
    grep -E '^sun\.gc\..*(name|spaces|collectors|generations)=' counters
    grep -oE '^sun\.gc\.(collector|generation)\.[^=]*(Time|time|invocations|apacity|space\..\.used)=' counters
done

# The stock JVM has a dash for the first survivor space, from 21 on.
tool jstat -gcutil "file://$PWD/$(echo G1-*.saved)" |
    awk -v release="$RELEASE" 'NR == 2 { if (release >= 21) $1 = ""; print "columns without a number:", gsub(/-/, "") }'

# Each number becomes a variable, with underscores for its dots.
eval "$(sed -En 's/^(sun|java)\.([A-Za-z0-9_.]+=[0-9]+)$/\2/p' counters | tr . _)"
holds '0 < gc_collector_1_lastEntryTime && gc_collector_1_lastEntryTime < gc_collector_1_lastExitTime'
holds 'gc_collector_1_lastExitTime < gc_collector_0_lastEntryTime'
((RELEASE >= 25)) || holds 'gc_collector_0_lastExitTime < os_hrt_ticks'
holds 'rt_safepoints > gc_collector_0_invocations && rt_safepointTime > gc_collector_0_time && rt_safepointSyncTime > 0'
holds "$(printf 'gc_generation_0_agetable_bytes_%02d + ' {1..14})gc_generation_0_agetable_bytes_15 > 10000"
((RELEASE >= 25)) || holds 'rt__sync_Inflations > 0 && rt__sync_ContendedLockAttempts > 0'
holds 'ci_osrCompiles > 0 && ci_osrCompiles + ci_standardCompiles == ci_totalCompiles && ci_osrTime > 0'
holds 'ci_osrBytes > 0 && ci_nmethodCodeSize > 0'
holds 'cls_verifiedClasses > 0 && cls_linkedClasses >= cls_initializedClasses && cls_initializedClasses > 100'
holds 'cls_defineAppClasses > 0 && cls_appClassBytes > 0 && cls_classInitTime > 0 && cls_classVerifyTime > 0'
holds 'rt_createVmBeginTime <= rt_vmInitDoneTime'

run -XX:+PerfDataSaveToFile -XX:+PerfDisableSharedMem
stat -c '%a %s' hsperfdata_[0-9]*
snap hsperfdata_[0-9]* | grep '^sun.rt.javaCommand'
run -XX:PerfDataSaveFile=absent/saved 2>&1 | grep -o 'absent/saved: No such file or directory'
