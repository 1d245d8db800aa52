# Includes point only down the floors, calls go up only through the hooks, x86 stays in its folders, no two types
# share a name, and the check notices each kind of breach.
# stock: no
# releases: 17
set -eu
python3 "$ROOT/tests/floors.py" "$ROOT"

mkdir -p gc runtime/model
echo '#include "classfile/symbol.h"' > gc/sideways.c
echo '#include "runtime/link/load.h"' > runtime/model/upward.h
python3 "$ROOT/tests/floors.py" . 2> faults && exit 1
grep 'gc/sideways.c may not include' faults
grep 'runtime/model/upward.h may not include' faults
printf 'typedef struct Entry {\n} Entry;\ntypedef void Step(int);\n' | tee gc/sideways.c > runtime/model/upward.h
python3 "$ROOT/tests/floors.py" . 2> faults && exit 1
grep 'upward.h defines the type Entry, as gc/sideways.c does' faults
grep 'upward.h defines the type Step' faults
rm -r gc runtime

# Each line is refused in portable code, for the reason given, and allowed in the machine's folder.
mkdir -p base/x86_64
cat > breaches <<'END'
inline assembly|__asm__ volatile("pause");
inline assembly|asm("" "mfence" ::: "memory");
a builtin of x86|__builtin_ia32_pause();
a builtin of x86|bool has = __builtin_cpu_supports("fma");
a builtin of x86|int __seg_gs *cell;
a header of intrinsics|#include <immintrin.h>
an intrinsic|_mm_setcsr(0);
an intrinsic|__m256i lanes;
a target attribute|__attribute__((target("avx2"))) void f(void);
the machine's name|#define TRIPLE "x86_64-unknown-linux-gnu"
the machine's name|llvm.InitializeX86Target();
the machine's name|#ifdef __amd64__
a register|pc = registers[REG_RIP];
a register|/* The result is in xmm0. */
a register|/* The thread is at %gs. */
the machine's folder|#include "base/x86_64/platform.h"
END
cut -d'|' -f2 breaches | tee base/x86_64/own.c > base/portable.c
touch base/portable.S base/x86_64/own.S
python3 "$ROOT/tests/floors.py" . 2> faults && exit 1
line=0
while IFS='|' read -r kind _; do
    grep "^base/portable.c:$((++line)) has $kind outside" faults
done < breaches
grep '^base/portable.S is assembly' faults

rm base/portable.S
cat > base/portable.c <<'END'
#include MACHINE_HEADER(platform.h)
extern char first[] __asm__("__start_section"); /* This costs nothing on x86. */
void hide(int opcode) { __asm__ volatile("" : "+r"(opcode)); find_target("name", 0x86); }
END
python3 "$ROOT/tests/floors.py" .

mkdir -p runtime/thread tools
cp "$ROOT/runtime/thread/hooks.h" runtime/thread
grep -v dump_heap "$ROOT/tools/hooks.c" > tools/hooks.c
cat > runtime/thread/private.h <<'END'
extern void (*bare)(void);
typedef void Listener(void);
extern Listener *named;
typedef struct Table {
    void (*member)(void);
} Table;
extern Table table;
END
python3 "$ROOT/tests/floors.py" . 2> faults && exit 1
grep 'does not fill dump_heap' faults
for name in bare named table; do
    grep "private.h: $name belongs in" faults
done
