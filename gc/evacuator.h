/* gc/evacuator.h: the parallel trace inside an evacuation: copying objects, and scanning cards and roots.
 *
 * Every slot that it visits gets its object's new address, and its card is dirtied or remembered as
 * gc/card.h and gc/remembered.h require.
 */
#pragma once
#include "gc/card_roots.h"
#include "gc/destination.h"
#include "gc/evacuation.h"
#include "gc/reference.h"
#include "gc/work.h"
#include "gc/workers.h"

/* One worker's state. An item on its stack is the address of a slot that refers into a region being
 * collected. */
typedef struct Evacuator {
    alignas(CACHE_LINE) WorkStack stack;
    Destination survivor;
    Destination old;
    EvacuationResult result;
    size_t reported; /* of the young bytes that it has copied, those that count toward the CopyLimit yet */
    size_t prefetch_distance; /* to either side of each object that it copies */
    CardBatch batch;
} Evacuator;

extern Evacuator *evacuators;

#define EACH_EVACUATOR(evacuator) \
    for (Evacuator *evacuator = evacuators; evacuator < evacuators + flags.ParallelGCThreads; evacuator++)

/* Evacuates all that the roots and cards reach. Roles and every region's scan_top are set. */
void evacuator_trace(const EvacuationPlan *plan);

/* After that: promotes regions in place, as planned or because the trace gave up. Returns how long that took.
 */
int64_t evacuator_sweep(void);

/* For the sweep. A slot is treated as a root. */
void evacuator_scan_slot(Evacuator *self, HeapRef *slot);

#define FORWARDED ((uint64_t)1 << 63)

/* NULL unless the object has been copied. */
static inline Object *evacuator_copy_of(const Object *object)
{
    uint64_t header = __atomic_load_n((const uint64_t *)object, __ATOMIC_RELAXED);
    return header & FORWARDED ? (Object *)(header ^ FORWARDED) : NULL;
}

/* Last: processes references and weak roots. */
void evacuator_finish(void);
