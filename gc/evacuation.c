#include "gc/evacuation.h"

#include "base/c_heap.h"
#include "base/flags.h"
#include "base/os.h"
#include "gc/allocation.h"
#include "gc/card_walk.h"
#include "gc/cost.h"
#include "gc/evacuator.h"
#include "gc/promotion.h"
#include "gc/scrub.h"

#include <string.h>

/* A humongous array of primitives can stay young, so that any pause can free it. The price is that every old
 * slot that refers to it keeps its card dirty, to be scanned in each pause. With more such slots than this,
 * the array becomes old. Chosen, not measured. */
enum { OLD_REFERRER_LIMIT = 64 };

/* Regions in one piece of work, where each takes only a few loads and stores. */
enum { REGION_GRAIN = 256 };

static uint32_t regions_in_place; /* of the current plan */
/* Those that a pause has collected, but cannot free. Walking one takes milliseconds. */
static struct {
    Region **at;
    _Atomic uint32_t count;
} kept;

void evacuation_reserve(void)
{
    evacuators = workers_allocate(sizeof(Evacuator));
    kept.at = c_heap_allocate(regions.count, sizeof(Region *));
    destinations_reserve();
}

void evacuation_forget_regions(void)
{
    destinations_forget(REGION_OLD);
}

static Role choose_role(const Region *region)
{
    Role role = candidate_region_roles[region_number(region)];
    if (region->kind == REGION_EDEN && region->eden_order < regions_in_place)
        role = ROLE_NONE;
    else if (region->kind == REGION_EDEN)
        role = 2 * region->eden_order + 1 < allocation_region_count() ? ROLE_FROM_EARLY_EDEN
                                                                      : ROLE_FROM_LATE_EDEN;
    else if (region->kind == REGION_SURVIVOR)
        role = ROLE_FROM_SURVIVOR;
    else if (region->is_young)
        role = ROLE_YOUNG_HUMONGOUS;
    return role > ROLE_PINNED && region->pins ? ROLE_PINNED : role;
}

/* Whether the region's cards are roots of this pause. */
static bool has_cards(const Region *region, Role role)
{
    if (!region_is_humongous(region))
        return region->kind == REGION_OLD && role < ROLE_PINNED && region_used(region) > 0;
    return !region->head->is_young &&
           object_shape((Object *)region->head->bottom)->kind != SHAPE_PRIMITIVE_ARRAY;
}

static void prepare_regions(unsigned)
{
    EACH_CLAIMED (index, regions.high_water, REGION_GRAIN) {
        Region *region = &regions.table[index];
        Role role = choose_role(region);
        if (role != candidate_region_roles[region_number(region)])
            role_set(region, role);
        region_set_scan_top(region, has_cards(region, role) ? region->top : NULL);
        if (role == ROLE_YOUNG_HUMONGOUS)
            region->old_referrers = 0;
    }
}

static void add_result(EvacuationResult *sum, const EvacuationResult *part)
{
    for (Role role = ROLE_FROM_OLD; role < ROLE_COUNT; role++) {
        sum->copied[role] += part->copied[role];
        sum->promoted += role == ROLE_FROM_OLD ? 0 : part->copied[role];
    }
    for (int age = 0; age < AGE_LIMIT; age++) {
        sum->age_bytes[age] += part->age_bytes[age];
        sum->promoted -= part->age_bytes[age];
    }
    sum->promoted += part->in_place;
    sum->in_place += part->in_place;
    sum->root_nanos += part->root_nanos;
    sum->gave_up |= part->gave_up;
    sum->dirty_cards += part->dirty_cards;
    sum->remembered_cards += part->remembered_cards;
    sum->timed_cards += part->timed_cards;
    sum->timed_card_nanos += part->timed_card_nanos;
    sum->workers_used += part->workers_used;
    sum->took_fresh_memory |= part->took_fresh_memory;
    sum->ran_out_of_room |= part->ran_out_of_room;
    sum->survivors_overflowed |= part->survivors_overflowed;
}

/* For an object that was left in place. Its slots may have been updated while its cards were young, which
 * recorded nothing, so its cards are made dirty for the next pause. */
static void restore_kept_object(Object *object)
{
    barrier_arm(object);
    if (object_shape(object)->kind != SHAPE_PRIMITIVE_ARRAY)
        cards_mark(object, (char *)object + object_size(object));
}

static void make_kept_region_old(Region *region)
{
    region->kind = REGION_OLD;
    cards_fill(region->bottom, region_end(region), CARD_CLEAN);
    scrub_gaps(region->bottom, region->top, region->top, restore_kept_object);
    memset(bitmap_word(region->bottom), 0, regions.size / BITMAP_HEAP_BYTES);
}

/* Frees a young humongous object that the pause did not reach. One that was reached becomes old, unless it is
 * an array of primitives with few old referrers. */
static void finish_humongous(Region *region, EvacuationResult *result)
{
    Object *object = (Object *)region->bottom;
    if (!region->keeps_objects && !region->pins) {
        region_poison(region->bottom, region->bottom + CARD_SIZE);
        mark_forget(region);
        region_free(region);
    } else if (object_shape(object)->kind != SHAPE_PRIMITIVE_ARRAY ||
               region->old_referrers > OLD_REFERRER_LIMIT) {
        region->is_young = false;
        result->promoted += object_size(object);
    }
}

static void make_kept_regions_old(unsigned)
{
    EACH_CLAIMED (i, kept.count, 1)
        make_kept_region_old(kept.at[i]);
}

static void finish_regions(unsigned worker)
{
    EvacuationResult *result = &evacuators[worker].result;
    EACH_CLAIMED (index, regions.high_water, REGION_GRAIN) {
        Region *region = &regions.table[index];
        Role *role = &candidate_region_roles[region_number(region)];
        if (*role < ROLE_TO_SURVIVOR)
            continue;
        bool keeps_objects = region->keeps_objects || region->pins;
        if (*role == ROLE_YOUNG_HUMONGOUS) {
            finish_humongous(region, result);
        } else if (*role >= ROLE_PINNED && keeps_objects) {
            result->promoted += region->kind == REGION_OLD ? 0 : regions.size;
            kept.at[kept.count++] = region;
        } else if (*role >= ROLE_PINNED) {
            region_poison(region->bottom, region->top);
            region_free(region);
        }
        region->keeps_objects = false;
        *role = ROLE_NONE;
    }
}

EvacuationResult evacuation_run(const EvacuationPlan *plan)
{
    static WorkerPhase prepare = {.name = "Prepare Regions", .task = prepare_regions};
    static WorkerPhase finish = {.name = "Free Regions", .task = finish_regions};
    static WorkerPhase keep = {.name = "Keep Regions", .task = make_kept_regions_old};
    regions_in_place = plan->regions_in_place;
    workers_run(&prepare, plan->worker_count);
    int64_t start = os_monotonic_nanos();
    evacuator_trace(plan);
    EvacuationResult result = {.regions_in_place = plan->regions_in_place, .sweep_nanos = evacuator_sweep()};
    evacuator_finish();
    promotion_finish(plan->worker_count);
    result.trace_nanos = os_monotonic_nanos() - start - result.sweep_nanos;
    EACH_EVACUATOR (evacuator) {
        destination_close(&evacuator->survivor);
        destination_close(&evacuator->old);
    }
    destinations_forget(REGION_SURVIVOR);
    kept.count = 0;
    workers_run(&finish, plan->worker_count);
    if (kept.count)
        workers_run(&keep, plan->worker_count);
    EACH_EVACUATOR (evacuator) {
        work_reset(&evacuator->stack);
        add_result(&result, &evacuator->result);
        evacuator->result = (EvacuationResult){0};
        evacuator->reported = 0;
    }
    cost_record_evacuation(&result);
    allocation_restart();
    return result;
}
