/* runtime/jni/x86_64/direct_call.h: calling a C function whose type is known only at run time, without
 * libffi.
 *
 * The System V convention fills its integer and its vector registers independently, puts further integers on
 * the stack in order, and lets a callee ignore what it did not declare. So one widest type serves every
 * function whose floating-point arguments all fit in registers.
 */
#pragma once
#include "runtime/model/types.h"

enum {
    INTEGER_PLACES = 4, /* the registers after those of the JNIEnv and the receiver or class */
    STACK_PLACES = 6,
    VECTOR_PLACES = 8,
    FIRST_VECTOR_PLACE = INTEGER_PLACES + STACK_PLACES,
    PLACE_COUNT = FIRST_VECTOR_PLACE + VECTOR_PLACES,
};

/* {0} has placed no parameter yet. */
typedef struct DirectLayout {
    unsigned words, vectors;
} DirectLayout;

/* Such a structure comes back in rax and xmm0. */
typedef struct DirectResult {
    uint64_t word;
    double vector;
} DirectResult;

static inline bool direct_call_uses_vector(BasicType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

/* The place of the next parameter, which counts only if they all fit. */
static inline uint8_t direct_call_place(DirectLayout *layout, BasicType type)
{
    return (uint8_t)(direct_call_uses_vector(type) ? FIRST_VECTOR_PLACE + layout->vectors++
                                                   : layout->words++);
}

static inline bool direct_call_fits(DirectLayout layout)
{
    return layout.words <= FIRST_VECTOR_PLACE && layout.vectors <= VECTOR_PLACES;
}

/* Most functions need only the first INTEGER_PLACES. */
static inline bool direct_call_is_short(DirectLayout layout)
{
    return layout.words <= INTEGER_PLACES && layout.vectors == 0;
}

/* The bits above a small integer result are garbage. */
static inline Slot direct_call_result(DirectResult result, BasicType type)
{
    return direct_call_uses_vector(type) ? (Slot){.d = result.vector} : (Slot){.bits = result.word};
}

static inline DirectResult direct_call_short(void *function, void *env, void *owner, const Slot *places)
{
    typedef DirectResult Short(void *, void *, uint64_t, uint64_t, uint64_t, uint64_t);
    return ((Short *)function)(env, owner, places[0].bits, places[1].bits, places[2].bits, places[3].bits);
}

/* A float is the low half of its register, as of its Slot. */
static inline DirectResult direct_call_long(void *function, void *env, void *owner, const Slot *places)
{
    typedef DirectResult Widest(void *, void *, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                                uint64_t, uint64_t, uint64_t, uint64_t, double, double, double, double,
                                double, double, double, double);
    const Slot *w = places, *v = places + FIRST_VECTOR_PLACE;
    return ((Widest *)function)(env, owner, w[0].bits, w[1].bits, w[2].bits, w[3].bits, w[4].bits, w[5].bits,
                                w[6].bits, w[7].bits, w[8].bits, w[9].bits, v[0].d, v[1].d, v[2].d, v[3].d,
                                v[4].d, v[5].d, v[6].d, v[7].d);
}
