#include "gc/evacuator.h"

#include "base/os.h"
#include "gc/card_scan.h"
#include "gc/copying.h"
#include "gc/promotion.h"
#include "gc/world.h"

Evacuator *evacuators;

/* The leader's share stands for the time that the roots add to the pause. */
static void time_roots(RootListing *list, RootVisitor *visitor)
{
    int64_t start = os_monotonic_nanos();
    list(visitor);
    if (visitor->worker == 0)
        evacuators[0].result.root_nanos += os_monotonic_nanos() - start;
}

static void drain_and_steal(Evacuator *self)
{
    do
        copying_drain(self, 1);
    while (work_steal(&copying.pool, &self->stack));
}

static void evacuate_all(RootVisitor *visitor)
{
    Evacuator *self = &evacuators[visitor->worker];
    self->result.workers_used = 1;
    work_join(&copying.pool);
    time_roots(world_visit_strong_roots, visitor);
    time_roots(world_visit_metadata_roots, visitor);
    card_scan_roots(self);
    drain_and_steal(self);
}

static bool visit_and_test(RootVisitor *, Object **slot)
{
    Role role = role_of(address_to_bits(*slot));
    if (role < ROLE_PINNED)
        return role != ROLE_YOUNG_HUMONGOUS || region_of(*slot)->keeps_objects;
    uint64_t header = *(uint64_t *)*slot;
    *slot = copying_forwardee(*slot, header);
    return copying_is_claimed(header) || role == ROLE_IN_PLACE;
}

static bool is_old(const Object *object)
{
    const Region *region = region_of(object);
    return region->kind >= REGION_OLD && !region->is_young;
}

static bool collects_region(uint32_t index)
{
    return role_of(address_to_bits(regions.table[index].bottom)) >= ROLE_YOUNG_HUMONGOUS;
}

void evacuator_trace(const EvacuationPlan *plan)
{
    copying.plan = *plan;
    copying.may_discover = true;
    if (!copying.found.open)
        references_init(&copying.found);
    copying.has_ended = copying.has_given_up = false;
    copying.survivor_bytes = copying.young_copied = 0;
    copying.overflow = work_overflow_new((uintptr_t)regions.start, (uintptr_t)regions.end, HEAP_REF_SHIFT);
    card_roots_list(plan->last_rank);

    static WorkerPhase phase = {.name = "Evacuate"};
    RootVisitor strong = {copying_visit_root, .is_old = plan->last_rank ? NULL : is_old,
                          .collects_region = collects_region};
    world_list_roots(&phase, evacuate_all, &strong, plan->worker_count);
}

void evacuator_scan_slot(Evacuator *self, HeapRef *slot)
{
    copying_scan_slots(self, slot, 1);
    if (work_depth(&self->stack) >= COPYING_GROUP)
        copying_drain(self, COPYING_GROUP);
}

static void sweep_and_drain(unsigned worker)
{
    work_join(&copying.pool);
    promotion_sweep(&evacuators[worker]);
    drain_and_steal(&evacuators[worker]);
}

int64_t evacuator_sweep(void)
{
    static WorkerPhase phase = {.name = "Promote In Place", .task = sweep_and_drain};
    copying.has_ended = true;
    if (!copying.has_given_up && !copying.plan.regions_in_place)
        return 0;
    int64_t start = os_monotonic_nanos();
    promotion_begin();
    phase.is_long = copying.has_given_up;
    workers_run(&phase, copying.plan.worker_count);
    return os_monotonic_nanos() - start;
}

static bool referent_survives(unsigned worker, HeapRef *slot, Object *referent)
{
    if (!visit_and_test(NULL, &referent))
        return false;
    slot->bits = address_to_bits(referent);
    copying_record(&evacuators[worker], slot, referent, role_of(slot->bits));
    return true;
}

static const ReferenceJudge judge = {referent_survives, .reads_referents = true};

static void judge_before_revival(unsigned worker)
{
    references_judge(&copying.found, STRENGTH_WEAK, judge, worker, NULL);
    references_judge(&copying.found, STRENGTH_FINAL, judge, worker, NULL);
}

static void revive_referent(void *self, HeapRef *slot)
{
    copying_scan_slots(self, slot, 1);
}

static void revive_as(unsigned worker)
{
    Evacuator *self = &evacuators[worker];
    work_join(&copying.pool);
    do
        copying_drain(self, 1);
    while (references_revive_some(&copying.found, revive_referent, self) ||
           work_steal(&copying.pool, &self->stack));
}

/* With no final Reference, this is the only phase. */
static void judge_the_rest(RootVisitor *test)
{
    references_judge(&copying.found, STRENGTH_WEAK, judge, test->worker, NULL);
    references_judge(&copying.found, STRENGTH_PHANTOM, judge, test->worker, NULL);
    time_roots(world_visit_weak_roots, test);
}

void evacuator_finish(void)
{
    static WorkerPhase judging = {.name = "Finalizable References", .task = judge_before_revival};
    static WorkerPhase reviving = {.name = "Revive", .task = revive_as};
    static WorkerPhase finishing = {.name = "References and Weak Roots"};
    copying.may_discover = false;
    if (references_await_revival(&copying.found)) {
        workers_run(&judging, copying.plan.worker_count);
        workers_run(&reviving, copying.plan.worker_count);
    }
    RootVisitor test = {visit_and_test, .is_old = copying.plan.last_rank ? NULL : is_old};
    world_list_roots(&finishing, judge_the_rest, &test, copying.plan.worker_count);
    while (references_free_spare(&copying.found)) /* what this pause did not need */
        continue;
    references_drop(&copying.found);
    work_overflow_reset(&copying.overflow);
}
