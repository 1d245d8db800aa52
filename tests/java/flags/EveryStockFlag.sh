# Every flag of the installed JDK is accepted at its default, and either works or is named as having no effect.
# stock: no
set -euo pipefail
unlock=(-XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions)
"$STOCK_HOME/bin/java" "${unlock[@]}" -XX:+UseG1GC -Xmx256m -XX:+PrintFlagsFinal -version 2> /dev/null |
    awk '$3 != "=" || $2 ~ /^(Unlock|PrintFlagsFinal)/ { next }
         $1 == "bool" { print "-XX:" ($4 == "true" ? "+" : "-") $2; next }
         $1 !~ /^ccstr/ { print "-XX:" $2 "=" $4 }' > options
(($(wc -l < options) > 700))

"$JAVA" $VM_FLAGS "${unlock[@]}" -XX:VMOptionsFile=options -XX:+PrintFlagsFinal -version > honoured 2> messages ||
    { cat messages honoured; exit 1; }
{ awk '$3 == "=" { print $2 } $2 == "ControlIntrinsic" { print substr($4, 2) }' honoured; sed -n 's/.*no effect in Kiln: //p' messages | tr ' ' '\n'; } | sort -u > known
sed -E 's/^-XX:[+-]?(\w+).*/\1/' options | sort | comm -23 - known | { ! grep -v 'RAMFraction$'; }
