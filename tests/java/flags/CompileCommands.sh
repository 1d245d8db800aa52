# Compile commands work in each of HotSpot's spellings, from the command line and from a file as users save it.
# stock: no
# unstressed: trained
# javac:
set -u
status=0
run() {
    given=$*
    "$JAVA" $VM_FLAGS -cp "$CLASSES" -Xbatch -XX:TieredStopAtLevel=1 -XX:+PrintCompilation "$@" hinted.Hints > out 2>&1 || status=1
}
fail() { echo "$given: $1"; status=1; }
says() { grep -qE -- "$1" out || fail "nothing matches '$1'"; }
never_says() { ! grep -E -- "$1" out || fail "'$1' matches"; }
# The overloads of twin differ in size.
compiles() {
    local found
    found=$(sed -nE 's/.* hinted.Hints::(plain|twin|round) \(([0-9]+) bytes\)$/\1\2/p' out | sed 's/round.*/round/' | sort -u | xargs)
    [[ $found == "$1" ]] || fail "compiled '$found', and not '$1'"
}

run
compiles 'plain4 round twin5'
for pattern in hinted.Hints::plain hinted/Hints.plain hinted/Hints,plain 'hinted/Hints plain' '*Hints.pl*' '*::*lai*(I)' \
    'hinted.Hints::plain (I)I' 'hinted/Hints,plain,(I)I' 'hinted.Hints::plain,true'; do
    run "-XX:CompileCommand=exclude,$pattern"
    compiles 'round twin5'
    never_says warning
done
run '-XX:CompileCommand=option,hinted.Hints::plain,Exclude' '-XX:CompileCommand=option hinted.Hints::twin bool exclude true'
compiles round
run '-XX:CompileCommand=exclude,hinted.*::*' '-XX:CompileCommand=exclude,*::plain,false'
compiles plain4

run -XX:CompileOnly=hinted/Hints.plain,.round
compiles 'plain4 round'
never_says ' java\.'
run -XX:CompileOnly=hinted/Hints
compiles 'plain4 round twin5'
run -XX:CompileOnly=hinted.Hints::round -XX:CompileCommand=PrintInlining,*::round
says 'Hints::plain +inlined'

run '-XX:CompileCommand=CompileThresholdScaling,*::plain,10000.0' '-XX:CompileCommand=option,*::twin,double,CompileThresholdScaling,0'
compiles round
run -XX:CompileThresholdScaling=10000
compiles ''
run -XX:CompileOnly=hinted/Hints
never_says 'Hints::seldom'
run -XX:CompileThresholdScaling=0.01 '-XX:CompileOnly=hinted/Hints'
says 'Hints::seldom'

printf '%s\r\n' $'\xef\xbb\xbf# hints' '' quiet $'  dontinline\thinted.*::*  # all but one' \
    'inline hinted.Hints::twin (Ljava.lang.String;)I' 'PrintInlining, hinted/Hints.round ' > hints
run -XX:CompileCommandFile=hints
never_says warning
[[ $(awk '$3 ~ /Hints::/ && $1 == "@" { print $4 }' out | head -n 3 | xargs) == 'is is inlined' ]] || fail 'the hints are not obeyed'

run -XX:CompileCommandFile=absent -XX:CompileCommand={exclude\,Hints,break\,A.b,exclude\,A.b\,maybe,'exclude,A.b(*)',blackhole\,A.b}
says "Could not open CompileCommand file 'absent'"
says "'exclude,Hints': expected a command, then package.Class::method"
says "'break,A.b': Kiln has only"
says "'exclude,A.b,maybe': only true or false"
says "'exclude,A.b\(\*\)': .* without stars"
says "'blackhole,A.b': it is experimental"

# The two runs by which JMH decides whether to use blackholes.
run -XX:+UnlockExperimentalVMOptions -XX:CompileCommand=blackhole,some/fake/Class.method
says '^CompileCommand: blackhole some/fake/Class.method'
run -XX:+UnlockExperimentalVMOptions -XX:CompileCommand=quiet -XX:CompileCommand=blackhole,some/fake/Class.method
never_says 'Compile(Command|rOracle)'
exit $status
