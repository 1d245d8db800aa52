# The application's loader gives the same classes, domains and errors when the VM reads the class path for it.
# javac:
# stderr: read by the VM: p/Deflated p/Stored p/Padded q/Loose r/Later\n
set -eu
python3 "$DATA/pack.py" "${CLASSES%%:*}"
"$JAVA" $VM_FLAGS -Xlog:class+load=debug:file=loads -cp first.jar:folder:absent.jar:prefixed.jar:signed.jar Lookups \
    p.First p.Deflated p.Stored p.Padded \
    p.Versioned p.Twice p.WrongChecksum p.Damaged p.Truncated p.Misnamed p.Orphan p.Absent p/Slashed \
    p.Elsewhere p.Shadowed \
    q.First q.Loose q.Packed Unpackaged odd:Name \
    r.First r.Later r.Shadowed \
    sealed.First sealed.Intruder \
    signed.First signed.Second 2>&1 | grep -v '^Picked up'
echo "read by the VM:" $(sed -n 's/.* \([^ ]*\) was read by the VM.*/\1/p' loads) >&2

# An agent may be watching the library's own code.
for option in -javaagent:first.jar -XX:-UseLoadingShortcuts; do
    "$JAVA" $VM_FLAGS -XX:+IgnoreUnrecognizedVMOptions -Xlog:class+load=debug:file=loads::filecount=0 $option -cp first.jar \
        Lookups p.First p.Deflated
    if grep 'was read by the VM' loads; then exit 1; fi
done
