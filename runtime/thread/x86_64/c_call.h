/* runtime/thread/x86_64/c_call.h: the System V convention, for runtime/thread/c_call.h.
 *
 *   integer places  rdi rsi rdx rcx r8 r9; of a result, rax rdx
 *   vector places   xmm0 to xmm7; of a result, xmm0 xmm1
 */
#pragma once
#include "runtime/model/types.h"

enum { INTEGER_PLACES = 6, VECTOR_PLACES = 8 };

/* A scalar result of either kind: such a structure comes back in rax and xmm0. */
typedef struct CResult {
    uint64_t integer;
    double vector;
} CResult;

/* A function that is called with every register. It is declared variadic so that the caller sets al, which
 * tells a function that really is how many vector registers to save. */
typedef CResult CFunction(uint64_t, ...);

/* For a C function that passes its own arguments on, and so leaves them in their registers. It declares the
 * first two integers itself. */
#define C_LATER_INTEGER_PARAMETERS uint64_t i2, uint64_t i3, uint64_t i4, uint64_t i5
#define C_LATER_INTEGERS i2, i3, i4, i5
#define C_VECTOR_PARAMETERS \
    double v0, double v1, double v2, double v3, double v4, double v5, double v6, double v7
#define C_VECTORS v0, v1, v2, v3, v4, v5, v6, v7

/* The same, from an array of slots that starts with the third integer, and to one. */
#define C_LATER_INTEGERS_IN(slots) (slots)[0].bits, (slots)[1].bits, (slots)[2].bits, (slots)[3].bits
// clang-format off
#define C_LATER_INTEGER_SLOTS {i2}, {i3}, {i4}, {i5}
#define C_VECTOR_SLOTS {.d = v0}, {.d = v1}, {.d = v2}, {.d = v3}, {.d = v4}, {.d = v5}, {.d = v6}, {.d = v7}

/* For assembly: each argument or result register with its place. `movq` moves either kind. */
#define C_ARGUMENT_REGISTERS(X) \
    X(rdi, 0) X(rsi, 1) X(rdx, 2) X(rcx, 3) X(r8, 4) X(r9, 5) \
    X(xmm0, 6) X(xmm1, 7) X(xmm2, 8) X(xmm3, 9) X(xmm4, 10) X(xmm5, 11) X(xmm6, 12) X(xmm7, 13)
#define C_RESULT_REGISTERS(X) X(rax, 0) X(rdx, 1) X(xmm0, 6) X(xmm1, 7)
// clang-format on
