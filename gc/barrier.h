/* gc/barrier.h: how a reference is stored, for C and for the compiler. Nothing here reaches a safepoint.
 *
 *   before   if (mutator->marking && old) barrier_remember(mutator, old);
 *   after    card = barrier_layout.cards + (slot >> CARD_SHIFT);
 *            if (*card == CARD_CLEAN) *card = CARD_DIRTY;
 *
 * The cards of young regions are never clean, which is the filter. A store of null needs no card. An
 * object needs neither barrier from its allocation, by any path, until the next safepoint.
 */
#pragma once
#include "gc/mutator.h"
#include "gc/object.h"

enum { CARD_SHIFT = 9 };
enum : uint8_t { CARD_DIRTY = 0, CARD_YOUNG = 1, CARD_CLEAN = 0xff };

/* Fixed once the heap is reserved. */
typedef struct BarrierLayout {
    uint8_t *cards; /* biased by the heap's start */
    bool may_mark;  /* false under a policy without concurrent marking, which needs no barrier before */
} BarrierLayout;

extern BarrierLayout barrier_layout;

/* Adds `object`, not null, to the marking snapshot. */
void barrier_remember(Mutator *mutator, Object *object);

/* For an object read from a referent or a weak root, before the program sees it. */
static inline Object *barrier_keep_alive(Mutator *mutator, Object *object)
{
    if (UNLIKELY(mutator->marking) && object)
        barrier_remember(mutator, object);
    return object;
}

static inline void barrier_mark_card(const HeapRef *slot)
{
    uint8_t *card = barrier_layout.cards + ((uintptr_t)slot >> CARD_SHIFT);
    if (__atomic_load_n(card, __ATOMIC_RELAXED) == CARD_CLEAN)
        __atomic_store_n(card, CARD_DIRTY, __ATOMIC_RELAXED);
}

/* Has release order, which costs nothing on x86 and publishes `value` safely. */
static inline void ref_store(Mutator *mutator, HeapRef *slot, const Object *value)
{
    if (UNLIKELY(mutator->marking))
        barrier_keep_alive(mutator, ref_load(slot));
    __atomic_store_n(&slot->bits, ref_encode(value).bits, __ATOMIC_RELEASE);
    barrier_mark_card(slot);
}

/* Both are sequentially consistent, and return the value that was there. */
Object *ref_compare_exchange(Mutator *mutator, HeapRef *slot, Object *expected, Object *value);
Object *ref_exchange(Mutator *mutator, HeapRef *slot, Object *value);

/* Copies whole references, with their barriers and no type check. The ranges may overlap. */
void ref_copy(Mutator *mutator, HeapRef *to, const HeapRef *from, size_t count);
