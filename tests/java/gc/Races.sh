# ThreadSanitizer finds no race while several mutators and collector threads run the shadow model.
# stock: no
# needs: libclang-rt-22-dev check
# slow: default
# timeout: 900
set -euo pipefail
read -ra check <<< "$(pkg-config --cflags --libs check)"
clang-22 -std=gnu2x -O1 -g -fsanitize=thread -fno-strict-aliasing -fwrapv -D_GNU_SOURCE -DKILN_ASSERTIONS -DKILN_VERSION='"0"' \
    -I "$ROOT" "$ROOT"/{base,gc}/*.c "$ROOT"/tests/{check_main,gc/toy,gc/shadow_test}.c "${check[@]}" -lm -o shadow
TSAN_OPTIONS=halt_on_error=1 ./shadow
