#include "gc/pause.h"

#include "base/os.h"
#include "gc/allocation.h"
#include "gc/clearing.h"
#include "gc/compaction.h"
#include "gc/cycle.h"
#include "gc/metadata.h"
#include "gc/pacing.h"
#include "gc/reference.h"
#include "gc/refinement.h"
#include "gc/report.h"
#include "gc/sizing.h"
#include "gc/world.h"

/* Up to this much resident heap is not worth starting the marking thread, which gives idle memory back.
 * Chosen, not measured. */
#define RESIDENT_TOLERATED (64 * MB)

static const char *cause_name(GcCause cause)
{
    static const char *const names[] = {
#define X(name, text) text,
        GC_CAUSES(X)
#undef X
    };
    bool is_allocation = cause == GC_CAUSE_ALLOCATION || cause == GC_CAUSE_HUMONGOUS_ALLOCATION ||
                         cause == GC_CAUSE_EXHAUSTION;
    return is_allocation && !flags.UseG1GC ? "Allocation Failure" : names[cause];
}

/* Soft references age by what the old generation leaves free. */
static void reset_soft_policy(void)
{
    references_set_soft_policy(flags.MaxHeapSize - sizing_old_size());
}

static void evacuate(GcCause cause, bool starts_cycle)
{
    bool is_mixed = candidates_remain() && !cycle_is_active();
    const char *name = starts_cycle ? "Young (Concurrent Start)"
                       : is_mixed   ? "Young (Mixed)"
                                    : "Young (Normal)";
    Report report = report_begin(is_mixed ? REPORT_MIXED : REPORT_YOUNG, report_next_id(),
                                 flags.UseG1GC ? name : "Young", cause_name(cause));

    uint32_t eden_regions = allocation_region_count();
    int64_t start = report.start - world.stop_nanos;
    EvacuationPlan plan = sizing_plan_evacuation(is_mixed, eden_regions, start);
    if (starts_cycle) {
        plan.tenuring_age = 0;
        world_set_marking(MARKING_TRACES);
    }
    EvacuationResult result = evacuation_run(&plan);
    if (plan.last_rank)
        candidates_record_evacuation(result.copied[ROLE_FROM_OLD]);
    sizing_record_evacuation(&result, eden_regions, (PauseSpan){start, os_monotonic_nanos()});
    reset_soft_policy();
    references_tick();
    if (starts_cycle)
        cycle_begin();
    pacing_plan();
    if (regions_resident_size() > RESIDENT_TOLERATED)
        cycle_start_thread();
    report_evacuation(&result);
    refinement_restart(os_monotonic_nanos() - report.start - result.card_nanos - result.old_nanos);
    report_end(&report);
}

/* Whether the next young pause starts a cycle. It is decided at the end of a pause and not at the start, when
 * the old generation's size would include humongous objects that the pause is about to free. */
static bool cycle_is_due;

void pause_young(GcCause cause)
{
    evacuate(cause, cycle_is_due && !cycle_is_active() && cycle_start_thread());
    cycle_is_due = flags.UseG1GC && !cycle_is_active() && !candidates_remain() && sizing_wants_whole_trace();
}

bool pause_start_cycle(GcCause cause)
{
    if (!cycle_start_thread()) {
        pause_full(cause, false);
        return false;
    }
    candidates_drop();
    cycle_is_due = false;
    evacuate(cause, true);
    return true;
}

void pause_full(GcCause cause, bool is_last_resort)
{
    if (flags.HeapDumpBeforeFullGC) {
        clearing_close();
        world.embedder->dump_heap();
    }
    Report report = report_begin(REPORT_FULL, report_next_id(), "Full", cause_name(cause));
    cycle_abandon();
    candidates_drop();
    cycle_is_due = false;
    evacuation_forget_regions();
    if (is_last_resort)
        references_set_soft_policy(0);
    compaction_run(sizing_worker_count(), is_last_resort);
    metadata_unload();
    sizing_record_whole_trace(sizing_old_size(), os_monotonic_nanos() - report.start);
    sizing_record_compaction();
    pacing_plan();
    refinement_restart(0);
    regions_trim(cause == GC_CAUSE_EXHAUSTION ? sizing_expected_size() : sizing_capacity());
    reset_soft_policy();
    references_tick();
    report_end(&report);
    if (flags.HeapDumpAfterFullGC)
        world.embedder->dump_heap();
}
