#include "gc/scrub.h"

#include "gc/candidate.h"
#include "gc/crew.h"

static _Atomic uint32_t next_region;
static uint32_t region_count;
static bool (*is_interrupted)(void);

typedef struct Range {
    const char *from;
    const char *to;
} Range;

ALWAYS_INLINE void remember_run(void *, HeapRef *first, size_t count)
{
    for (HeapRef *slot = first; slot < first + count; slot++) {
        uint32_t bits = slot_bits(slot);
        Role role = role_of(bits);
        if (role != ROLE_NONE)
            candidate_remember(slot, bits_to_object(bits), role);
    }
}

static void remember_object(Object *object)
{
    object_each_run(object, object_shape(object), remember_run, NULL);
}

static void remember_run_within(void *context, HeapRef *first, size_t count)
{
    const Range *range = context;
    count = run_clip(&first, count, range->from, range->to);
    remember_run(NULL, first, count);
}

void scrub_gaps(Region *region, char *to, void (*visit)(Object *object))
{
    for (char *at = region->bottom; at < to;) {
        char *object = bitmap_next(at, to);
        cards_record_filler(at, object);
        if (object == to)
            break;
        __builtin_prefetch(object + PREFETCH_DISTANCE);
        at = object + object_size((Object *)object);
        cards_record_object(object, at);
        if (visit)
            visit((Object *)object);
    }
}

static void scrub(Region *region)
{
    bool remembers = candidates_remain();
    if (region_is_humongous(region)) {
        Object *object = (Object *)region->head->bottom;
        object_each_run(object, object_shape(object), remember_run_within,
                        &(Range){region->bottom, region->top});
        return;
    }
    char *at = mark_limit(region);
    scrub_gaps(region, at, remembers ? remember_object : NULL);
    for (; remembers && at < region->scrub_top; at += object_size((Object *)at))
        if (!object_is_filler((Object *)at))
            remember_object((Object *)at);
}

static bool needs_scrubbing(const Region *region)
{
    if (region->kind == REGION_OLD)
        return candidates_remain() || region->live_bytes < region_used(region);
    return region_is_humongous(region) && !region->head->is_young && candidates_remain();
}

void scrub_begin(void)
{
    next_region = 0;
    region_count = regions.high_water;
    EACH_REGION (region)
        region->scrub_top = needs_scrubbing(region) ? region->top : NULL;
}

static void scrub_as(unsigned)
{
    for (uint32_t index; (index = next_region++) < region_count;) {
        Region *region = &regions.table[index];
        if (!region->scrub_top)
            continue;
        scrub(region);
        region->scrub_top = NULL;
        if (is_interrupted())
            break;
    }
}

bool scrub_some(unsigned worker_count, bool (*should_stop)(void))
{
    is_interrupted = should_stop;
    crew_run(scrub_as, worker_count);
    return next_region >= region_count;
}

void scrub_abandon(void)
{
    EACH_REGION (region)
        region->scrub_top = NULL;
}
