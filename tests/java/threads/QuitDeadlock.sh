# SIGQUIT shows each way of waiting for a lock, and a deadlock between a monitor and a ReentrantLock.
set -eu
"$STOCK_HOME/bin/javac" -d . "$DATA/Tangle.java"
mkfifo input
"$JAVA" $VM_FLAGS -XX:+PrintConcurrentLocks Tangle < input > log &
pid=$!
exec 3> input
await() { until grep -q "$1" log; do kill -0 $pid; sleep 0.05; done; }

await '^ready'
kill -QUIT $pid
await '^Heap'
echo >&3
wait $pid

sed -E '/\$\$Lambda/d; s/0x[0-9a-f]+/ADDRESS/g; s/ #[0-9]+ (\[[0-9]+\] )?(.*) os_prio.*nid=[^ ]+/ \2/' log > dump
sed -n '/^"test-.* prio/,/^\t- \(None\|<\)/p' dump
sed -n '/^Found one/,/^Found 1/p' dump
