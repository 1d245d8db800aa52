/* gc/copying.h: the heart of an evacuation's trace (gc/evacuator.h), and private to it: copying objects depth
 * first, so that each lies beside those that it refers to.
 */
#pragma once
#include "gc/evacuator.h"
#include "gc/stealing.h"

/* What the workers of a pause share. */
typedef struct CopyingState {
    WorkPool pool;
    WorkOverflow overflow; /* its items are the addresses of slots */
    EvacuationPlan plan;
    Discoveries found;
    bool may_discover;
    bool has_ended; /* the trace proper, after which a pause does not give up */
    alignas(CACHE_LINE) _Atomic size_t survivor_bytes;
    _Atomic size_t young_copied;
    _Atomic bool has_given_up;
} CopyingState;

extern CopyingState copying;

/* So many slots are followed as a group, whose cache misses overlap. Chosen, not measured. */
enum { COPYING_GROUP = 32 };

/* Follows slots on the worker's stack until fewer than `least` entries wait there. */
void copying_drain(Evacuator *self, size_t least);

/* Evacuates a root's object. What that refers to is left on the stack. */
bool copying_visit_root(RootVisitor *visitor, Object **slot);

/* The first worker to reach a young humongous object scans all of it. */
void copying_reach_humongous(Evacuator *self, Object *object);

static inline bool copying_is_claimed(uint64_t header)
{
    return header & FORWARDED || (header & MARK_SELF_FORWARDED) == MARK_SELF_FORWARDED;
}

static inline Object *copying_forwardee(Object *object, uint64_t header)
{
    return header & FORWARDED ? (Object *)(header ^ FORWARDED) : object;
}

/* Dirties or remembers the card of a slot, as the `role` of its target's region requires. The target will not
 * move again in this pause. */
ALWAYS_INLINE void copying_record(Evacuator *self, HeapRef *slot, Object *target, Role role)
{
    if (role == ROLE_TO_SURVIVOR) {
        barrier_mark_card(slot);
    } else if (role == ROLE_CANDIDATE) {
        if (!card_is_young(slot))
            remembered_add(slot, rank_of(address_to_bits(target)));
    } else if (role == ROLE_YOUNG_HUMONGOUS) {
        barrier_mark_card(slot);
        region_of(target)->old_referrers += !card_is_young(slot);
        copying_reach_humongous(self, target);
    }
}

ALWAYS_INLINE void copying_scan_slots(Evacuator *self, HeapRef *first, size_t count)
{
    while (count--) {
        RefBits bits = first[count].bits;
        Role role = role_of(bits);
        if (role >= ROLE_PINNED) {
            __builtin_prefetch(bits_to_object(bits), 1);
            work_push(&self->stack, (uintptr_t)&first[count]);
        } else if (UNLIKELY(role != ROLE_NONE)) {
            copying_record(self, &first[count], bits_to_object(bits), role);
        }
    }
}

ALWAYS_INLINE void copying_scan_run(void *context, HeapRef *first, size_t count)
{
    Evacuator *self = context;
    if (UNLIKELY(count > WORK_SLICE))
        work_push_slices(&self->stack, first, count);
    else
        copying_scan_slots(self, first, count);
}
