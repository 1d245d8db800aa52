/* runtime/thread/c_call.h: calling a C function whose type is known only at run time.
 *
 * C's convention fills its integer and its vector registers independently, puts further arguments on the
 * stack, and lets a callee ignore what it did not declare. So one type, with every register, serves all
 * functions that have no stack arguments. Where an argument goes is its place:
 *
 *   | INTEGER_PLACES integer registers | VECTOR_PLACES vector registers | stack ...
 *
 * A float is the low half of its place, as of its Slot. The bits above a small integer result are garbage.
 * Nothing here changes the thread's state or the processor's settings.
 */
#pragma once
#include "base/machine.h"
#include "runtime/model/types.h"

#include MACHINE_HEADER(c_call.h)

enum { REGISTER_PLACES = INTEGER_PLACES + VECTOR_PLACES };

/* One argument of a Java method that is, or comes from, an argument of a C function. */
typedef struct CArgument {
    BasicType type;
    uint8_t slot; /* among the Java arguments */
    uint16_t place;
} CArgument;

/* The places that are taken. {0} has none yet. */
typedef struct CLayout {
    uint16_t integers, vectors, stacked;
} CLayout;

static inline bool c_call_uses_vector(BasicType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

/* The place of the next argument. */
static inline uint16_t c_call_next_place(CLayout *layout, BasicType type)
{
    if (c_call_uses_vector(type) && layout->vectors < VECTOR_PLACES)
        return INTEGER_PLACES + layout->vectors++;
    if (!c_call_uses_vector(type) && layout->integers < INTEGER_PLACES)
        return layout->integers++;
    return REGISTER_PLACES + layout->stacked++;
}

/* A result has at most two integer and two vector registers. They share the places of the first arguments of
 * their kind, so this is where a scalar comes back. */
static inline uint16_t c_call_result_place(BasicType type)
{
    return c_call_uses_vector(type) ? INTEGER_PLACES : 0;
}

static inline Slot c_call_result(CResult result, BasicType type)
{
    return c_call_uses_vector(type) ? (Slot){.d = result.vector} : (Slot){.bits = result.integer};
}

/* Calls any function, a variadic one too, and leaves its result in `registers`. */
void c_call(const void *function, Slot registers[REGISTER_PLACES], const Slot *stack, size_t stack_count);
