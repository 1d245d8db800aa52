#include "gc/heap.h"

#include "base/log.h"
#include "base/os.h"
#include "gc/allocation.h"
#include "gc/compaction.h"
#include "gc/cycle.h"
#include "gc/mark.h"
#include "gc/pages.h"
#include "gc/pause.h"
#include "gc/reference.h"
#include "gc/report.h"
#include "gc/satb.h"
#include "gc/settings.h"
#include "gc/sizing.h"
#include "gc/verifier.h"
#include "gc/world.h"

/* Of this many collections under stress, one is full and one starts a cycle. */
enum { STRESS_ROUND = 512 };

const char *heap_init(const Embedder *embedder)
{
    world.embedder = embedder;
    const char *error = settings_resolve();
    error = error ? error : regions_reserve(flags.MaxHeapSize, flags.G1HeapRegionSize);
    if (error)
        return error;
    if (!pages_reserve() || !cards_reserve() || !mark_reserve() || !compaction_reserve())
        return "Could not reserve enough space for the collector's tables";
    barrier_layout.may_mark = flags.UseG1GC;
    evacuation_reserve();
    sizing_start();
    references_set_soft_policy(flags.MaxHeapSize);
    report_start();
    if (flags.AlwaysPreTouch)
        regions_pretouch(flags.InitialHeapSize);
    return NULL;
}

void heap_attach(Mutator *mutator)
{
    pthread_mutex_lock(&world.lock);
    mutator->marking = world.is_marking;
    mutator->next = world.mutators;
    if (mutator->next)
        mutator->next->previous = mutator;
    world.mutators = mutator;
    if (flags.G1PeriodicGCInterval)
        cycle_start_thread();
    pthread_mutex_unlock(&world.lock);
}

void heap_detach(Mutator *mutator)
{
    pthread_mutex_lock(&world.lock);
    allocation_retire_buffer(mutator);
    satb_flush(mutator);
    world.allocated_by_detached += mutator->allocated;
    if (mutator->next)
        mutator->next->previous = mutator->previous;
    *(mutator->previous ? &mutator->previous->next : &world.mutators) = mutator->next;
    pthread_mutex_unlock(&world.lock);
}

static void *allocate_within_eden(Mutator *mutator, size_t size)
{
    pthread_mutex_lock(&world.lock);
    void *memory = allocation_try(mutator, size, sizing_eden_regions());
    pthread_mutex_unlock(&world.lock);
    return memory;
}

static void *compact_and_allocate(Mutator *mutator, size_t size, bool is_last_resort)
{
    pause_full(GC_CAUSE_EXHAUSTION, is_last_resort);
    return allocation_try(mutator, size, UINT32_MAX);
}

/* Tries ever harder. Allocating before the world resumes keeps others from taking what was freed. */
static void *collect_and_allocate(Mutator *mutator, size_t size)
{
    void *memory = NULL;
    if (size <= flags.MaxHeapSize) {
        pause_young(size_is_humongous(size) ? GC_CAUSE_HUMONGOUS_ALLOCATION : GC_CAUSE_ALLOCATION);
        if (flags.UseG1GC || !sizing_wants_whole_trace())
            memory = allocation_try(mutator, size, UINT32_MAX);
        /* Regions that are set aside cannot move, and may split the only run that is long enough. */
        if (!memory && size_is_humongous(size) && regions_census().count[REGION_SET_ASIDE] > 0) {
            world_resume(mutator);
            allocation_stop_world_with_none_aside(mutator);
        }
        if (!memory)
            memory = compact_and_allocate(mutator, size, false);
    }
    if (!memory)
        memory = compact_and_allocate(mutator, size, true);
    if (!memory)
        allocation_open_remnants();
    return memory;
}

/* Holds the turn before and after. */
static void await_active_cycle(Mutator *mutator)
{
    cycle_await(mutator, cycle_next_number() - 1);
    world_take_collection_lock(mutator);
}

static void *allocate_under_collection_lock(Mutator *mutator, size_t size)
{
    void *memory = allocate_within_eden(mutator, size);
    if (!memory && cycle_is_active() && sizing_is_short_of_room(size)) {
        int64_t start = os_monotonic_nanos();
        await_active_cycle(mutator);
        log_line(LOG_GC, LOG_INFO, "Allocation Stall %.3fms", report_millis(os_monotonic_nanos() - start));
        memory = allocate_within_eden(mutator, size);
    }
    if (!memory) {
        world_stop(mutator);
        memory = collect_and_allocate(mutator, size);
        world_resume(mutator);
    }
    return memory;
}

void *heap_allocate(Mutator *mutator, size_t size)
{
    heap_stress_point(mutator);
    void *memory = allocate_within_eden(mutator, size);
    if (!memory) {
        world_take_collection_lock(mutator);
        memory = allocate_under_collection_lock(mutator, size);
        world_release_collection_lock();
    }
    if (memory)
        allocation_zero(mutator, memory, size);
    return memory;
}

static void *allocate_remnant(Mutator *mutator, size_t size)
{
    pthread_mutex_lock(&world.lock);
    void *memory = allocation_try_remnant(mutator, size);
    pthread_mutex_unlock(&world.lock);
    return memory;
}

void *heap_allocate_urgently(Mutator *mutator, size_t size)
{
    void *memory = allocate_remnant(mutator, size);
    memory = memory ? memory : heap_allocate(mutator, size);
    return memory ? memory : allocate_remnant(mutator, size);
}

/* Returns once a cycle that began after the call has ended. */
static void run_whole_cycle(Mutator *mutator, GcCause cause)
{
    world_take_collection_lock(mutator);
    uint32_t number = cycle_next_number();
    if (cycle_is_active())
        await_active_cycle(mutator);
    bool has_begun = cycle_next_number() != number;
    if (!has_begun) {
        world_stop(mutator);
        has_begun = pause_start_cycle(cause);
        world_resume(mutator);
    }
    if (has_begun)
        cycle_await(mutator, number);
    else
        world_release_collection_lock();
}

void heap_collect(Mutator *mutator, GcCause cause)
{
    if (cause == GC_CAUSE_SYSTEM_GC && flags.DisableExplicitGC)
        return;
    if (cause == GC_CAUSE_SYSTEM_GC && flags.ExplicitGCInvokesConcurrent && flags.UseG1GC) {
        run_whole_cycle(mutator, cause);
        return;
    }
    bool is_concurrent = cause == GC_CAUSE_METADATA_THRESHOLD && flags.UseG1GC;
    world_take_collection_lock(mutator);
    if (!is_concurrent || !cycle_is_active()) {
        world_stop(mutator);
        if (is_concurrent)
            pause_start_cycle(cause);
        else
            pause_full(cause, cause == GC_CAUSE_METADATA_EXHAUSTION);
        world_resume(mutator);
    }
    world_release_collection_lock();
}

void heap_count_stress_point(Mutator *mutator)
{
    static unsigned collections;
    if (++mutator->stress_count < flags.StressGCInterval)
        return;
    mutator->stress_count = 0;
    world_take_collection_lock(mutator);
    world_stop(mutator);
    unsigned step = ++collections % STRESS_ROUND;
    if (step == 0)
        pause_full(GC_CAUSE_STRESS, false);
    else if (step == STRESS_ROUND / 4 && flags.UseG1GC && !cycle_is_active())
        pause_start_cycle(GC_CAUSE_STRESS);
    else
        pause_young(GC_CAUSE_STRESS);
    world_resume(mutator);
    world_release_collection_lock();
}

void heap_pin(const Object *object)
{
    region_of(object)->pins++;
}

void heap_unpin(const Object *object)
{
    ASSERT(region_of(object)->pins > 0);
    region_of(object)->pins--;
}

bool heap_contains(const void *address)
{
    return (const char *)address >= regions.start && (const char *)address < regions.end;
}

size_t heap_object_size(const Object *object)
{
    return object_size(object);
}

void heap_begin_inspection(Mutator *mutator)
{
    world_take_collection_lock(mutator);
    world_stop(mutator);
}

void heap_end_inspection(Mutator *mutator)
{
    world_resume(mutator);
    world_release_collection_lock();
}

void heap_each_object(void (*visit)(Object *object, void *context), void *context)
{
    verifier_each_object(visit, context);
}

HeapUsage heap_usage(void)
{
    pthread_mutex_lock(&world.lock);
    HeapUsage usage = report_usage();
    pthread_mutex_unlock(&world.lock);
    return usage;
}

SpaceBounds heap_space_bounds(HeapSpace space)
{
    return (SpaceBounds){report_initial_size(space), sizing_space_limit(space)};
}

const char *heap_pause_cause(void)
{
    return report_current_cause();
}

HeapCounters heap_counters(void)
{
    pthread_mutex_lock(&world.lock);
    HeapCounters counters = report_counters();
    pthread_mutex_unlock(&world.lock);
    return counters;
}

bool heap_recall_pause(bool is_full, uint64_t count, PauseTotals *totals)
{
    pthread_mutex_lock(&world.lock);
    *totals = *report_history(is_full, count);
    pthread_mutex_unlock(&world.lock);
    return totals->count == count;
}

/* Under world.lock a buffer's end stands still, and its top only rises. */
__attribute__((no_sanitize("thread"))) static size_t allocated_by(const Mutator *mutator)
{
    return mutator->allocated - (size_t)(mutator->tlab.end - *(char *const volatile *)&mutator->tlab.top);
}

size_t heap_allocated_by(const Mutator *mutator)
{
    pthread_mutex_lock(&world.lock);
    size_t bytes = allocated_by(mutator);
    pthread_mutex_unlock(&world.lock);
    return bytes;
}

size_t heap_allocated_by_all(void)
{
    pthread_mutex_lock(&world.lock);
    size_t bytes = world.allocated_by_detached;
    EACH_MUTATOR (mutator)
        bytes += allocated_by(mutator);
    pthread_mutex_unlock(&world.lock);
    return bytes;
}
