# jps, jstat, jstack, jmap, jinfo and jcmd say the same of Kiln as of the stock JVM, and run on Kiln too.
# javac:
set -eu
coproc APP { exec "$JAVA" $VM_FLAGS -XX:+UseG1GC -Xbatch -Xmx64m -XX:PerfDataSamplingInterval=10 -Dcolour=teal -cp "$CLASSES" Target one; }
pid=$APP_PID
read -r _ <&"${APP[0]}"
tool() { "$STOCK_HOME/bin/$1" -J-XX:TieredStopAtLevel=1 "${@:2}"; }
# Prints the named columns of one view.
columns() { awk -v wanted="$1" 'NR == 1 { split($0, names) } NR == 2 { for (i in names) value[names[i]] = $i }
    END { count = split(wanted, list); for (i = 1; i <= count; i++) print list[i], value[list[i]] }'; }

until [[ $(tool jstat -gc $pid | columns FGC) == "FGC 1" ]]; do sleep 0.1; done
tool jps -mv | sed -n "s/^$pid //p" | grep -o -e '^Target one' -e '-Dcolour=teal'
tool jstat -gccause $pid | grep -o 'System.gc() *No GC' | tr -s ' '
tool jstat -gccapacity $pid | columns "NGCMX OGCMX"
tool jstat -gcnew $pid | columns MTT
tool jstat -compiler $pid | columns "Compiled Time" | awk '{ print $1, $2 != "-" && ($1 == "Time" || $2 > 0) }'
"$JAVA_HOME/bin/jstat" -class $pid | columns "Loaded Bytes" | awk '{ print $1, ($2 > 300) }'

# Every counter that any view of jstat names.
tool jcmd $pid PerfCounter.print > counters
tool jimage extract --include 'regex:.*/jstat_options' "$STOCK_HOME/lib/modules"
for name in $(find . -name jstat_options | xargs grep '^\s*data' | grep -o -E '(sun|java)\.[A-Za-z0-9.]+' | sort -u); do
    grep -q "^$name=" counters || echo "no counter $name"
done

tool jstack -l $pid | sed -n '/^"main"/,/^$/p' | grep -E 'State|Target' | sed 's/0x[0-9a-f]*/ADDRESS/'
tool jmap -histo:live $pid | awk '$4 == "Target$Ticket" { print $2, $4 }'
tool jinfo -flag +PrintConcurrentLocks $pid
"$JAVA_HOME/bin/jinfo" -flag PrintConcurrentLocks $pid
echo >&"${APP[1]}"
wait $pid
