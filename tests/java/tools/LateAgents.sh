# Agents get the JVMTI of the release. From 21 on, one that comes late is warned of, once, unless the flag invites it.
# javac:
set -eu
. "$ROOT/tests/java/support/native.sh"
compile_c -shared -fPIC -o libversions.so "$DATA/versions.c"
agent=$PWD/libversions.so
for option in -Dnothing -XX:+EnableDynamicAgentLoading -XX:-EnableDynamicAgentLoading "-agentpath:$agent=early"; do
    echo "== ${option%%:/*}"
    "$JAVA" $VM_FLAGS -Djdk.attach.allowAttachSelf=true "$option" -cp "$CLASSES" Host "$agent" 2> errors
    sed -n "/^WARNING/s|$PWD/||p; /^WARNING: [ID]/p" errors
done
