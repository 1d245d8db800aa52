/* runtime/jni/x86_64/direct_call.h: calling a C function whose type is known only at run time.
 *
 * The System V convention fills its integer and its vector registers independently, puts further arguments of
 * either kind on the stack in order, and lets a callee ignore what it did not declare. So the widest type
 * would serve every function; two narrower ones save the usual functions its cost. The arguments are given as
 * an array of places:
 *
 *   | integer registers | vector registers | stack ...
 */
#pragma once
#include "runtime/model/types.h"

enum {
    INTEGER_PLACES = 4, /* the registers after those of the JNIEnv and the receiver or class */
    VECTOR_PLACES = 8,
    FIRST_STACK_PLACE = INTEGER_PLACES + VECTOR_PLACES,
    LONG_CALL_PLACES = FIRST_STACK_PLACE + 6,
    WIDEST_CALL_PLACES = FIRST_STACK_PLACE + 255, /* JVMS 4.3.3 */
};

/* {0} has placed no parameter yet. */
typedef struct DirectLayout {
    unsigned integers, vectors, stacked;
} DirectLayout;

/* Which of the three functions at the end of this file makes the call. */
typedef enum DirectWidth : uint8_t { DIRECT_SHORT, DIRECT_LONG, DIRECT_WIDEST } DirectWidth;

/* Such a structure comes back in rax and xmm0. */
typedef struct DirectResult {
    uint64_t word;
    double vector;
} DirectResult;

static inline bool direct_call_uses_vector(BasicType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

/* The place of the next parameter. */
static inline uint16_t direct_call_place(DirectLayout *layout, BasicType type)
{
    if (direct_call_uses_vector(type) && layout->vectors < VECTOR_PLACES)
        return (uint16_t)(INTEGER_PLACES + layout->vectors++);
    if (!direct_call_uses_vector(type) && layout->integers < INTEGER_PLACES)
        return (uint16_t)layout->integers++;
    return (uint16_t)(FIRST_STACK_PLACE + layout->stacked++);
}

static inline DirectWidth direct_call_width(DirectLayout layout)
{
    if (!layout.vectors && !layout.stacked)
        return DIRECT_SHORT;
    return FIRST_STACK_PLACE + layout.stacked <= LONG_CALL_PLACES ? DIRECT_LONG : DIRECT_WIDEST;
}

/* The bits above a small integer result are garbage. */
static inline Slot direct_call_result(DirectResult result, BasicType type)
{
    return direct_call_uses_vector(type) ? (Slot){.d = result.vector} : (Slot){.bits = result.word};
}

/* A float is the low half of its register or stack slot, as of its Slot. */
#define DIRECT_INTEGER_TYPES void *, void *, uint64_t, uint64_t, uint64_t, uint64_t
#define DIRECT_VECTOR_TYPES double, double, double, double, double, double, double, double
#define DIRECT_INTEGERS(p) (p)[0].bits, (p)[1].bits, (p)[2].bits, (p)[3].bits
#define DIRECT_VECTORS(p) (p)[4].d, (p)[5].d, (p)[6].d, (p)[7].d, (p)[8].d, (p)[9].d, (p)[10].d, (p)[11].d

static inline DirectResult direct_call_short(void *function, void *env, void *owner,
                                             const Slot places[INTEGER_PLACES])
{
    typedef DirectResult Short(DIRECT_INTEGER_TYPES);
    return ((Short *)function)(env, owner, DIRECT_INTEGERS(places));
}

static inline DirectResult direct_call_long(void *function, void *env, void *owner,
                                            const Slot places[LONG_CALL_PLACES])
{
    typedef DirectResult Long(DIRECT_INTEGER_TYPES, DIRECT_VECTOR_TYPES, Slot, Slot, Slot, Slot, Slot, Slot);
    const Slot *stack = places + FIRST_STACK_PLACE;
    return ((Long *)function)(env, owner, DIRECT_INTEGERS(places), DIRECT_VECTORS(places), stack[0], stack[1],
                              stack[2], stack[3], stack[4], stack[5]);
}

static inline DirectResult direct_call_widest(void *function, void *env, void *owner,
                                              const Slot places[WIDEST_CALL_PLACES])
{
    /* A structure this large is passed on the stack, which lays its slots out as arguments. */
    typedef struct Stacked {
        Slot slots[WIDEST_CALL_PLACES - FIRST_STACK_PLACE];
    } Stacked;
    typedef DirectResult Widest(DIRECT_INTEGER_TYPES, DIRECT_VECTOR_TYPES, Stacked);
    return ((Widest *)function)(env, owner, DIRECT_INTEGERS(places), DIRECT_VECTORS(places),
                                *(const Stacked *)(places + FIRST_STACK_PLACE));
}
