# The VM loads into a host that has no static thread-local storage to spare: it asks for none.
# stock: no
set -euo pipefail
readelf --dynamic --relocs --wide "$JAVA_HOME/lib/server/libjvm.so" > tables
grep -q NEEDED tables
! grep -E 'STATIC_TLS|R_X86_64_TPOFF' tables
