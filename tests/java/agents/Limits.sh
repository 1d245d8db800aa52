# A redefinition that changes a class's shape is refused and changes nothing. A thousand good ones fit a small metaspace,
# and their constants a small heap.
# javac:
set -eu
. "$ROOT/tests/java/support/agent.sh"
agent_jar Redefiner
run_with_agent Refusals
run_with_agent -Xmx24m -XX:MaxMetaspaceSize=16m Thousand
