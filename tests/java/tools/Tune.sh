# kiln-tune finds a planted gain and confirms it, claims none where there is none, and keeps to limits.
# stock: no
# javac:
source "$ROOT/tests/java/support/tools.sh"
documents_its_options kiln-tune
over_this_release kiln-tune

ends 0 kiln-tune --goal memory --max-slowdown 1000 -- -Xmn200m Sensitive
grep -E '^    -Xmn16m' out
grep -E 'Confirmed on [0-9]+ fresh runs each. The peak memory is [4-9][0-9]% less' out
grep "Set aside: under '.*UseParallelGC' the program exited with status 1" err

ends 0 kiln-tune -- Hello
grep '^No gain' out
ends 1 kiln-tune --max-memory 1 -- Hello
grep '^Nothing tried keeps within' out
interrupt_when 'grep -q "Set aside" err' kiln-tune --goal memory --max-slowdown 1000 -- -Xmn200m Sensitive
grep 'not confirmed' out
grep -E '^    -Xmn16m' out

ends 1 kiln-tune -- Missing
grep "under 'your options' the program exited with status 1" err
ends 2 kiln-tune --budget 0.01 -- Hello
grep 'need at least --budget' err
ends 2 kiln-tune --goal beauty -- Hello
grep "'beauty' is none of" err
