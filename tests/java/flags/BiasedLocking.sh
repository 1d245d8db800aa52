# UseBiasedLocking is accepted either way and reads back; locks handed between threads keep their counts and hashes.
# releases: 17
# javac:
set -eu
export CLASSPATH=$CLASSES
"$JAVA" $VM_FLAGS -XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0 Handover
"$JAVA" $VM_FLAGS -XX:-UseBiasedLocking Handover
