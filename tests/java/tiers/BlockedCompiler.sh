# A compiler that is stuck between its passes, here on a full pipe, does not hold up a collection.
# stock: no
# javac:
set -eu
mkfifo pipe
exec 3<> pipe
dd if=/dev/zero of=pipe bs=4096 oflag=nonblock 2> /dev/null || true # until it is full
"$JAVA" $VM_FLAGS -cp "$CLASSES" -XX:CompileCommand=quiet '-XX:CompileCommand=print,Collects::hot' Collects > pipe 2> result 3>&- &
vm=$!
until grep -q collected result; do
    kill -0 $vm
    sleep 0.05
done
exec 4< pipe 3>&-
grep -ac "Collects::hot after 'parse'" <&4
wait $vm
