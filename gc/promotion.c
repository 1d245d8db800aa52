#include "gc/promotion.h"

#include "gc/allocation.h"
#include "gc/bitmap.h"
#include "gc/claim.h"
#include "gc/look_ahead.h"
#include "gc/scan.h"

#include <string.h>

/* Adjacent fillers, and objects that have been copied away. */
typedef struct Hole {
    char *from, *to;
} Hole;

/* A region, or a part of one. */
typedef struct SweptPart {
    Region *region;
    char *from, *to;
    VECTOR(Hole) holes;
} SweptPart;

/* Each object's address depends on the size of the one before, so the processor cannot run ahead by itself.
 */
enum { SWEEP_PREFETCH_DISTANCE = 1024 };

static VECTOR(SweptPart) sweeps;

static Role role_in(const Region *region)
{
    return role_of(address_to_bits(region->bottom));
}

void promotion_give_up_copying(void)
{
    EACH_REGION (region)
        if (role_in(region) >= ROLE_FROM_SURVIVOR)
            role_set(region, ROLE_IN_PLACE);
}

/* A card that two sweeps share is cleaned now, since either may dirty it. */
static void add_sweeps(Region *region)
{
    char *from = region->bottom;
    for (unsigned part = 1; part < EDEN_PARTS; part++) {
        char *cut = allocation_cut(region, part);
        if (!cut || cut == region->top)
            continue;
        VECTOR_PUSH(sweeps, ((SweptPart){.region = region, .from = from, .to = cut}));
        *card_of(cut) = CARD_CLEAN;
        from = cut;
    }
    VECTOR_PUSH(sweeps, ((SweptPart){.region = region, .from = from, .to = region->top}));
}

/* All but those. */
static void clean_own_cards(const SweptPart *sweep)
{
    const Region *region = sweep->region;
    cards_fill(sweep->from == region->bottom ? sweep->from : card_address(card_of(sweep->from) + 1),
               sweep->to == region->top ? region_end(region) : card_address(card_of(sweep->to)), CARD_CLEAN);
}

void promotion_begin(void)
{
    EACH_REGION (region) {
        Role role = role_in(region);
        if (role == ROLE_IN_PLACE || (role == ROLE_NONE && region->kind == REGION_EDEN))
            add_sweeps(region);
    }
}

typedef struct Sweeper {
    Evacuator *evacuator;
    unsigned ref_shift; /* a copy that stays in a register */
} Sweeper;

/* Most slots refer to objects that stay where they are, and need nothing. */
ALWAYS_INLINE void sweep_run(void *context, HeapRef *first, size_t count)
{
    const Sweeper *sweeper = context;
#pragma nounroll
    for (HeapRef *slot = first; slot < first + count; slot++) {
        Role role = candidate_region_roles[region_number_by(sweeper->ref_shift, slot->bits)];
        if (UNLIKELY(role != ROLE_NONE) &&
            (role != ROLE_IN_PLACE || evacuator_copy_of(bits_to_object(slot->bits))))
            evacuator_scan_slot(sweeper->evacuator, slot);
    }
}

static void add_hole(SweptPart *sweep, char *from, char *to)
{
    if (sweep->holes.count && VECTOR_LAST(sweep->holes).to == from)
        VECTOR_LAST(sweep->holes).to = to;
    else
        VECTOR_PUSH(sweep->holes, (Hole){from, to});
}

static void run_sweep(Evacuator *self, SweptPart *sweep)
{
    clean_own_cards(sweep);
    Sweeper sweeper = {self, regions.ref_shift};
    size_t filler_bytes = 0;
    for (char *at = sweep->from, *top = sweep->to, *end; at < top; at = end) {
        prefetch_to_write(at + SWEEP_PREFETCH_DISTANCE);
        Object *object = (Object *)at;
        const Object *copy = evacuator_copy_of(object);
        if (UNLIKELY(copy || object_is_filler(object))) {
            end = at + object_size(copy ? copy : object);
            filler_bytes += (size_t)(end - at);
            add_hole(sweep, at, end);
            continue;
        }
        const Shape *shape = object_shape(object);
        end = at + shape_size(shape, object);
        cards_record_object(at, end);
        barrier_arm(object);
        object_each_run(object, shape, sweep_run, &sweeper);
    }
    if (filler_bytes)
        sweep->region->filler_bytes += filler_bytes;
    self->result.in_place += (size_t)(sweep->to - sweep->from) - filler_bytes;
}

void promotion_sweep(Evacuator *self)
{
    EACH_CLAIMED (i, sweeps.count, 1)
        run_sweep(self, &sweeps.at[i]);
}

/* An object that found no room before the pause gave up has left a bit in the bitmap. */
static void finish_sweeps(unsigned)
{
    EACH_CLAIMED (i, sweeps.count, EDEN_PARTS) {
        Region *region = sweeps.at[i].region;
        VECTOR_EACH (hole, sweeps.at[i].holes)
            cards_record_filler(hole->from, hole->to);
        VECTOR_FREE(sweeps.at[i].holes);
        if (sweeps.at[i].from != region->bottom)
            continue;
        if (region->keeps_objects)
            memset(bitmap_word(region->bottom), 0, regions.size / BITMAP_HEAP_BYTES);
        region->kind = REGION_OLD;
        region->keeps_objects = false;
        role_set(region, ROLE_NONE);
    }
}

void promotion_finish(unsigned worker_count)
{
    static WorkerPhase phase = {.name = "Fill Holes", .task = finish_sweeps};
    if (sweeps.count)
        workers_run(&phase, worker_count);
    VECTOR_FREE(sweeps);
}
