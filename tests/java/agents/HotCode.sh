# A redefinition reaches code that is inlined in a running loop, and handles, lambdas and reflection made before it.
# Old frames run on.
# javac:
set -eu
. "$ROOT/tests/java/support/agent.sh"
agent_jar Redefiner
run_with_agent -Xint -Dtrips=1000 HotCode
run_with_agent -Xbatch -Dtrips=300000 HotCode
run_with_agent -XX:StressGCInterval=5000 -Dtrips=50000 HotCode
