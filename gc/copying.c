#include "gc/copying.h"

#include "base/flags.h"
#include "base/map.h"
#include "base/os.h"
#include "gc/bitmap.h"
#include "gc/card_scan.h"
#include "gc/look_ahead.h"
#include "gc/promotion.h"

#include <string.h>

CopyingState copying = {.pool = WORK_POOL_EMPTY};

/* Chosen, not measured. */
enum {
    BATCH = 64,               /* slots between looks at the other workers */
    DESTINATION_AHEAD = 1024, /* bytes */
};

static bool fails_for_stress(void)
{
    static _Atomic uint64_t requests;
    return UNLIKELY(flags.StressEvacuationInterval) &&
           hash_word(++requests) % (uint64_t)flags.StressEvacuationInterval == 0;
}

static bool is_over_copy_limit(Evacuator *self)
{
    size_t unreported = evacuation_young_copied(&self->result) - self->reported;
    self->reported += unreported;
    size_t copied = copying.young_copied += unreported;
    const CopyLimit *limit = &copying.plan.copy_limit;
    return copied >= limit->least && copied < limit->most && os_monotonic_nanos() >= limit->deadline;
}

/* The object at hand is still copied, as are those that other workers have begun on. */
static void consider_giving_up(Evacuator *self)
{
    if (!copying.has_ended && is_over_copy_limit(self) && !atomic_exchange(&copying.has_given_up, true)) {
        self->result.gave_up = true;
        promotion_give_up_copying();
    }
}

/* Makes room for `size` more bytes at `to`, if it can. */
static bool extend(Evacuator *self, Destination *to, size_t size)
{
    bool is_survivor = to == &self->survivor;
    if (to->is_exhausted)
        return false;
    if (is_survivor && copying.survivor_bytes + size > copying.plan.survivor_limit) {
        to->is_exhausted = self->result.survivors_overflowed = true;
        return false;
    }
    consider_giving_up(self);
    size_t claimed = to->claimed;
    if (fails_for_stress() || !destination_extend(to, is_survivor ? REGION_SURVIVOR : REGION_OLD, size)) {
        to->is_exhausted = true;
        return false;
    }
    if (is_survivor) {
        self->result.took_fresh_memory |= to->region->was_zero;
        copying.survivor_bytes += to->claimed - claimed;
    }
    return true;
}

ALWAYS_INLINE bool has_room(Evacuator *self, Destination *to, size_t size)
{
    return LIKELY(size <= (size_t)(to->end - to->top)) || (!to->is_exhausted && extend(self, to, size));
}

/* A referent that has been reached already is as good as strong, which saves coming back to its Reference. */
static void scan_referent(Evacuator *self, Object *reference)
{
    HeapRef *slot = referent_slot(reference);
    bool may_die =
        copying.may_discover && role_of(slot->bits) >= ROLE_YOUNG_HUMONGOUS &&
        !copying_is_claimed(__atomic_load_n((uint64_t *)bits_to_object(slot->bits), __ATOMIC_RELAXED));
    if (!may_die || !references_discover(&copying.found, (unsigned)(self - evacuators), reference))
        copying_scan_slots(self, slot, 1);
}

ALWAYS_INLINE void scan_object(Evacuator *self, Object *object, const Shape *shape)
{
    object_each_strong_run(object, shape, copying_scan_run, self);
    if (UNLIKELY(shape_is_reference(shape)))
        scan_referent(self, object);
}

static void push_run(void *context, HeapRef *first, size_t count)
{
    work_push_slices(&((Evacuator *)context)->stack, first, count);
}

/* Its cards start clean, and the scan dirties those that need it. */
void copying_reach_humongous(Evacuator *self, Object *object)
{
    Region *region = region_of(object);
    if (region->keeps_objects || atomic_exchange(&region->keeps_objects, true))
        return;
    const Shape *shape = object_shape(object);
    if (shape->kind != SHAPE_PRIMITIVE_ARRAY) {
        barrier_arm(object);
        cards_fill((char *)object, (char *)object + shape_size(shape, object), CARD_CLEAN);
        object_each_run(object, shape, push_run, self);
    }
}

/* Replaces `*header` with `claim`, or else updates it to another worker's. The release, with the acquire of
 * whoever finds the claim, publishes the role of the region that it names. */
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes to it.
ALWAYS_INLINE bool claim_object(Object *object, uint64_t *header, uint64_t claim)
{
    if (workers_are_invited)
        return __atomic_compare_exchange_n((uint64_t *)object, header, claim, false, __ATOMIC_ACQ_REL,
                                           __ATOMIC_ACQUIRE);
    *(uint64_t *)object = claim;
    return true;
}

/* Forwards an object to itself, because its region is pinned or there is no room for a copy. Its bit in the
 * mark bitmap tells it from the dead when the region is made old. */
static Object *keep_in_place(Evacuator *self, Object *object, uint64_t header)
{
    if (!claim_object(object, &header, header | MARK_SELF_FORWARDED))
        return copying_forwardee(object, header);
    Region *region = region_of(object);
    if (!region->keeps_objects)
        region->keeps_objects = true;
    self->result.ran_out_of_room |= region->pins == 0;
    bitmap_claim(object, workers_are_invited);
    scan_object(self, object, (const Shape *)(header >> 32));
    return object;
}

/* Keeps (1) and (2) of gc/promotion.h. */
static Object *leave_for_sweep(Object *object, uint64_t header)
{
    if (copying.has_ended || claim_object(object, &header, header | MARK_SELF_FORWARDED))
        return object;
    return copying_forwardee(object, header);
}

/* Most objects are small, and two overlapping moves copy each of a range of sizes without a loop. */
ALWAYS_INLINE void copy_body(char *to, const char *from, size_t size)
{
    if (size <= 16) {
        if (LIKELY(size > 0)) {
            memcpy(to, from, 8);
            memcpy(to + size - 8, from + size - 8, 8);
        }
    } else if (size <= 32) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size <= 64) {
        memcpy(to, from, 32);
        memcpy(to + size - 32, from + size - 32, 32);
    } else {
        for (size_t at = CACHE_LINE; at < MIN(size, (size_t)DESTINATION_AHEAD); at += CACHE_LINE)
            prefetch_to_write(to + size + DESTINATION_AHEAD - at);
        memcpy(to, from, size);
    }
}

/* Returns where `object`, of a region with a collected `role`, lives from now on. */
ALWAYS_INLINE Object *evacuate(Evacuator *self, Object *object, Role role)
{
    uint64_t header = __atomic_load_n((uint64_t *)object, __ATOMIC_ACQUIRE);
    if (copying_is_claimed(header))
        return copying_forwardee(object, header);
    if (UNLIKELY(role < ROLE_FROM_OLD))
        return role == ROLE_PINNED ? keep_in_place(self, object, header) : leave_for_sweep(object, header);

    const Shape *shape = (const Shape *)(header >> 32);
    size_t size = shape_size(shape, object);
    unsigned age = (header & MARK_AGE_MASK) >> MARK_AGE_SHIFT;
    bool stays_young =
        role != ROLE_FROM_OLD && age < copying.plan.tenuring_age && has_room(self, &self->survivor, size);
    if (!stays_young && UNLIKELY(!has_room(self, &self->old, size)))
        return keep_in_place(self, object, header);

    Destination *to = stays_young ? &self->survivor : &self->old;
    char *copy = to->top;
    if (UNLIKELY(!claim_object(object, &header, FORWARDED | (uintptr_t)copy)))
        return copying_forwardee(object, header);
    to->top = copy + size;
    /* The next claim has to wait for all of this copy's stores. */
    prefetch_to_write(copy + size + DESTINATION_AHEAD);
    prefetch_to_write((char *)object + self->prefetch_distance);
    prefetch_to_write((char *)object - self->prefetch_distance);
    self->result.copied[role] += size;
    if (stays_young) {
        bool can_age = age < AGE_LIMIT - 1;
        header += (uint64_t)can_age << MARK_AGE_SHIFT;
        self->result.age_bytes[age + can_age] += size;
    } else {
        header = (header & ~(uint64_t)MARK_AGE_MASK) | MARK_ARMED;
        cards_record_object(copy, copy + size);
    }
    *(uint64_t *)copy = header;
    copy_body(copy + OBJECT_HEADER_SIZE, (char *)object + OBJECT_HEADER_SIZE, size - OBJECT_HEADER_SIZE);
    scan_object(self, (Object *)copy, shape);
    return (Object *)copy;
}

/* Prepares for following the newest `count` entries of the stack. A trace mostly follows the order of
 * allocation, up or down, in steps too uneven for the processor to guess. But where look_ahead has foreseen
 * all that will be copied, prefetching around those objects would only waste the memory's time. */
static void prepare_group(Evacuator *self, size_t count)
{
    count = MIN(count, (size_t)COPYING_GROUP);
    self->prefetch_distance = look_ahead(self->stack.top - count, count) ? 0 : PREFETCH_DISTANCE;
}

static void scan_slice(Evacuator *self, HeapRef *first, size_t count)
{
    if (count > COPYING_GROUP) {
        work_push_slices(&self->stack, first + COPYING_GROUP, count - COPYING_GROUP);
        count = COPYING_GROUP;
    }
    size_t depth = work_depth(&self->stack);
    copying_scan_slots(self, first, count);
    prepare_group(self, work_depth(&self->stack) - depth);
}

ALWAYS_INLINE void update_slot(Evacuator *self, HeapRef *slot)
{
    Object *target = evacuate(self, bits_to_object(slot->bits), role_of(slot->bits));
    RefBits bits = address_to_bits(target);
    slot->bits = bits;
    copying_record(self, slot, target, role_of(bits));
}

static void look_around(Evacuator *self)
{
    work_bound(&copying.overflow, &self->stack);
    work_share(&copying.pool, &self->stack);
}

/* Works until at most `slack` pieces wait on the stack. */
static void drain_to(Evacuator *self, size_t slack)
{
    for (unsigned done = 1; work_depth(&self->stack) > slack; done++) {
        Work work = *--self->stack.top;
        if (LIKELY(work_count(work) == 0))
            update_slot(self, (HeapRef *)work);
        else if (work_count(work) == WORK_BUNDLE)
            work_unbundle(&copying.overflow, &self->stack, work);
        else if (work_count(work) == WORK_CARD)
            card_scan_shared(self, work_address(work));
        else
            scan_slice(self, work_address(work), work_count(work));
        if (done % BATCH == 0)
            look_around(self);
    }
}

void copying_drain(Evacuator *self, size_t least)
{
    for (size_t depth; (depth = work_depth(&self->stack)) >= least;) {
        size_t count = MIN(depth, (size_t)COPYING_GROUP);
        prepare_group(self, count);
        drain_to(self, depth - count);
        look_around(self);
    }
    self->prefetch_distance = PREFETCH_DISTANCE;
}

bool copying_visit_root(RootVisitor *visitor, Object **slot)
{
    Evacuator *self = &evacuators[visitor->worker];
    Role role = role_of(address_to_bits(*slot));
    if (role >= ROLE_PINNED)
        *slot = evacuate(self, *slot, role);
    else if (role == ROLE_YOUNG_HUMONGOUS)
        copying_reach_humongous(self, *slot);
    work_bound(&copying.overflow, &self->stack);
    return true;
}
