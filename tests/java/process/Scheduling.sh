# The VM's threads start on demand, yet take nothing from a thread that has pinned itself and lowered its priority.
# javac:
# stock: no
# unsanitized: address undefined
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_host
run_host demoted -Xmx16m -XX:ParallelGCThreads=2 > output
diff - output <<'END'
== demoted
processors kept: true
threads like the demoted one: []
status 0
END
