/* runtime/jni/x86_64/direct_call.h: calling a C function whose type is known only at run time, without
 * libffi.
 *
 * The System V convention fills its integer and its vector registers independently, puts further integers on
 * the stack in order, and lets a callee ignore what it did not declare. So one widest type serves every
 * function whose floating-point arguments all fit in registers.
 */
#pragma once
#include "runtime/model/types.h"

enum { INTEGER_REGISTERS = 6, VECTOR_REGISTERS = 8, STACK_WORDS = 6 };

/* {0} has no arguments yet. */
typedef struct DirectCall {
    uint64_t words[INTEGER_REGISTERS + STACK_WORDS];
    double vectors[VECTOR_REGISTERS];
    unsigned word_count, vector_count;
} DirectCall;

/* Such a structure comes back in rax and xmm0. */
typedef struct DirectResult {
    uint64_t word;
    double vector;
} DirectResult;

static inline bool direct_call_uses_vector(BasicType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

/* For a JNI function, which takes two pointers before these. */
static inline bool direct_call_fits(const BasicType *types, unsigned count)
{
    unsigned vectors = 0;
    for (unsigned i = 0; i < count; i++)
        vectors += direct_call_uses_vector(types[i]);
    return vectors <= VECTOR_REGISTERS && 2 + count - vectors <= INTEGER_REGISTERS + STACK_WORDS;
}

/* A float is the low half of its register, as of its Slot. */
static inline void direct_call_add(DirectCall *call, BasicType type, Slot value)
{
    if (direct_call_uses_vector(type))
        call->vectors[call->vector_count++] = value.d;
    else
        call->words[call->word_count++] = value.bits;
}

/* The bits above a small integer result are garbage. */
static inline Slot direct_call_make(const DirectCall *call, void *function, BasicType result_type)
{
    typedef DirectResult Widest(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                                uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double, double, double,
                                double, double, double, double, double);
    const uint64_t *w = call->words;
    const double *v = call->vectors;
    DirectResult result = ((Widest *)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                                               w[10], w[11], v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
    return direct_call_uses_vector(result_type) ? (Slot){.d = result.vector} : (Slot){.bits = result.word};
}
