/* runtime/interp/decode.h: from bytecode to cells, and where that leaves the operand stack's values.
 *
 * Any thread may call, and nothing here throws or reaches a safepoint. The method's holder is linked.
 */
#pragma once
#include "base/arena.h"
#include "runtime/interp/cell.h"

/* `method` is not abstract. */
Decoded *decode_method(Method *method);

static inline Decoded *decoded_form(Method *method)
{
    Decoded *decoded = atomic_load_explicit(&method->decoded, memory_order_acquire);
    return LIKELY(decoded) ? decoded : decode_method(method);
}

typedef enum PlaceKind : uint8_t {
    PLACE_NOWHERE, /* the second half of a long or double */
    PLACE_SLOT,
    PLACE_CONSTANT,
} PlaceKind;

/* Where an entry of the operand stack lives. */
typedef struct Place {
    PlaceKind kind;
    uint32_t slot;
    uint64_t bits;
} Place;

#define NO_SLOT UINT32_MAX

typedef struct Placement {
    uint32_t cell; /* the next to run */
    uint32_t depth;
    Place *stack;
    uint32_t accumulated; /* the slot that the accumulator repeats, or NO_SLOT */
} Placement;

/* The decoder's state just before a bytecode or a cell. None is kept, so both decode the method again. `bci`
 * is reachable, and is not that of a branch which was merged with the lcmp, fcmp or dcmp before it. */
Placement decode_placement_at_bci(Arena *arena, Method *method, uint32_t bci);
Placement decode_placement_at_cell(Arena *arena, Method *method, uint32_t cell);

typedef struct Placements {
    const Placement *at; /* by cell */
    uint32_t count;      /* all the cells, unless that would take too much memory */
} Placements;

/* The same for many cells in one decoding. */
Placements decode_placements(Arena *arena, Method *method);
