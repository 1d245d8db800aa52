# What refers to one version of a class stays right under the next: traces, annotations that are parsed late, calls that
# the interpreter does in place, and classes without stack maps.
# javac: -g
set -eu
. "$ROOT/tests/java/support/agent.sh"
agent_jar Redefiner
run_with_agent -Xint Versions
run_with_agent -Xbatch -XX:StressGCInterval=3000 Versions
