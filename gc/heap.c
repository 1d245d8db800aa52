/* The collector's entry points. This file decides when to collect and how hard; gc/pause.c runs the pauses.
 *
 * Two locks matter here (gc/world.h). world.lock is a short one, and guards the list of mutators and the
 * counters. The collection lock is held by whoever collects. Every pause has this shape:
 *
 *   world_take_collection_lock    may wait, and other threads' pauses may move objects meanwhile
 *   world_stop                    stops the other mutators, and takes world.lock
 *   pause_young, pause_full or pause_start_cycle
 *   world_resume                  releases world.lock, and restarts the mutators
 *   world_release_collection_lock
 *
 * The collector runs under one of three policies. Only the concurrent one, flags.UseG1GC, has "cycles":
 * concurrent markings of the old generation (gc/cycle.h). The other two, UseParallelGC and UseSerialGC,
 * collect the old generation in full pauses.
 */
#include "gc/heap.h"

#include "gc/allocation.h"
#include "gc/clearing.h"
#include "gc/compaction.h"
#include "gc/cycle.h"
#include "gc/mark.h"
#include "gc/pacing.h"
#include "gc/pages.h"
#include "gc/pause.h"
#include "gc/reference.h"
#include "gc/report.h"
#include "gc/rescaling.h"
#include "gc/satb.h"
#include "gc/settings.h"
#include "gc/sizing.h"
#include "gc/verifier.h"
#include "gc/world.h"

#include <string.h>

/* Under -XX:StressGCInterval, one in this many collections is full, one starts a cycle, and the rest are
 * young, which are far cheaper. The cycle starts a quarter of the way through, which leaves it the rest of
 * the round before a full collection would abandon it. References are rescaled before the first cycle.
 * Chosen, not measured. */
enum { STRESS_ROUND = 512 };

/* The order matters: the flags decide the regions' size and number, and each table after that is sized by
 * those. */
const char *heap_init(const Embedder *embedder)
{
    world.embedder = embedder;
    const char *error = settings_resolve();
    error = error ? error : regions_reserve(flags.MaxHeapSize, flags.G1HeapRegionSize);
    if (error)
        return error;
    pages_reserve();
    if (!cards_reserve() || !remembered_reserve() || !mark_reserve() || !compaction_reserve())
        return "Could not reserve enough space for the collector's tables";
    barrier_layout.may_mark = flags.UseG1GC;
    allocation_reserve();
    evacuation_reserve();
    sizing_start();
    references_set_soft_policy(flags.MaxHeapSize);
    report_start();
    return NULL;
}

/* It may start workers, which heap_init must not. There can be no collection before the first mutator. */
static void pretouch(void)
{
    if (flags.AlwaysPreTouch)
        regions_pretouch(flags.InitialHeapSize);
}

void heap_attach(Mutator *mutator)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, pretouch);
    pthread_mutex_lock(&world.lock);
    mutator->marking = world.marking;
    mutator->index = world.mutators.count;
    VECTOR_PUSH(world.mutators, mutator);
    /* The marking thread otherwise starts on demand, but a periodic cycle must come even to an idle program.
     * heap_init promises to start no thread (gc/heap.h), so the first mutator does it. */
    if (flags.G1PeriodicGCInterval)
        cycle_start_thread();
    pthread_mutex_unlock(&world.lock);
}

void heap_detach(Mutator *mutator)
{
    pthread_mutex_lock(&world.lock);
    allocation_retire_buffer(mutator);
    /* A marking that is under way still needs the references that this mutator has overwritten. */
    satb_flush(mutator);
    barrier_report_cards(mutator);
    world.allocated_by_detached += mutator->allocated;
    Mutator *last = world.mutators.at[--world.mutators.count];
    world.mutators.at[mutator->index] = last;
    last->index = mutator->index;
    pthread_mutex_unlock(&world.lock);
}

/* Allocates without collecting. NULL if that needs a fresh region, and either none is free or the budget for
 * eden (gc/sizing.h) is spent. Humongous objects count against that budget too. */
static void *allocate_within_eden(Mutator *mutator, size_t size)
{
    return allocation_try(mutator, size, pacing_eden_budget());
}

/* The world is stopped. Eden's budget only decides when to collect, so straight after a collection it is
 * lifted: UINT32_MAX lets the request take any region that is free. */
static void *allocate_anywhere(Mutator *mutator, size_t size)
{
    void *memory = allocation_try(mutator, size, UINT32_MAX);
    return !memory && rescaling_try() ? allocation_try(mutator, size, UINT32_MAX) : memory;
}

static void *compact_and_allocate(Mutator *mutator, size_t size, bool is_last_resort)
{
    pause_full(GC_CAUSE_EXHAUSTION, is_last_resort);
    return allocate_anywhere(mutator, size);
}

/* Runs ever costlier collections until `size` bytes fit, and returns NULL if they never do:
 *
 *   1. a young or mixed pause;
 *   2. a full collection;
 *   3. a last resort: a full collection that also clears soft references and moves humongous objects.
 *
 * A request larger than the heap goes straight to step 3, since Java promises that soft references are
 * cleared before an OutOfMemoryError. The world is stopped before and after. The allocation happens inside
 * the pause, so that other threads cannot take what was freed.
 */
static void *collect_and_allocate(Mutator *mutator, size_t size)
{
    void *memory = NULL;
    if (size <= flags.MaxHeapSize) {
        if (rescaling_is_due(size))
            rescaling_try();
        pause_young(size_is_humongous(size) ? GC_CAUSE_HUMONGOUS_ALLOCATION : GC_CAUSE_ALLOCATION);
        /* A policy without cycles goes on to step 2 when the old generation is due for collection, even
         * though the request might fit now. */
        if (flags.UseG1GC || !sizing_wants_whole_trace())
            memory = allocate_anywhere(mutator, size);
        /* Another thread is still zeroing a new humongous object, in regions that are "set aside" and cannot
         * move. They may split the only free run that would be long enough. So the world runs until the
         * zeroing is done, and stops again. The collection lock stays held, which keeps other pauses out. */
        if (!memory && size_is_humongous(size) && regions_census().count[REGION_SET_ASIDE] > 0) {
            world_resume(mutator);
            allocation_stop_world_with_none_aside(mutator);
        }
        if (!memory)
            memory = compact_and_allocate(mutator, size, false);
    }
    if (!memory)
        memory = compact_and_allocate(mutator, size, true);
    /* The caller will throw OutOfMemoryError. A compiled frame may have to deoptimize in order to catch it,
     * and then needs memory for its virtual objects: see heap_allocate_urgently. */
    if (!memory)
        allocation_open_remnants();
    return memory;
}

/* The slow path of heap_allocate. It first tries again without collecting, because another thread may have
 * run a pause while this one waited for the lock. It waits through one cycle at most, or other threads could
 * keep it waiting for ever. */
static void *allocate_under_collection_lock(Mutator *mutator, size_t size)
{
    void *memory = allocate_within_eden(mutator, size);
    for (uint32_t cycle = cycle_next_number();
         !memory && cycle_next_number() == cycle && pacing_wait(mutator, size);)
        memory = allocate_within_eden(mutator, size);
    if (!memory) {
        world_stop(mutator);
        memory = collect_and_allocate(mutator, size);
        world_resume(mutator);
    }
    return memory;
}

/* Zeroing comes last, with no lock held, because it is slow for a large object. No pause can see the memory
 * before it has a header, since this mutator reaches no safepoint until then. The exception is a large
 * humongous object: allocation_zero lets pauses run, but sets its regions aside so that they skip it. */
void *heap_allocate(Mutator *mutator, size_t size)
{
    heap_stress_point(mutator);
    if (UNLIKELY(mutator->tlab.end != mutator->buffer_end)) {
        mutator->tlab.end = mutator->buffer_end;
        void *hidden = tlab_try_alloc(&mutator->tlab, size);
        if (hidden)
            return memset(hidden, 0, size);
    }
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

/* With no TLAB, heap_allocate either starts one with these bytes, or returns them alone to become one. */
bool heap_make_room(Mutator *mutator, size_t size)
{
    allocation_retire_buffer(mutator);
    char *memory = heap_allocate(mutator, size);
    if (memory)
        allocation_undo(mutator, memory, size);
    return memory != NULL;
}

void heap_limit_buffer(Mutator *mutator, size_t room)
{
    char *top = mutator->tlab.top;
    mutator->tlab.end = room < (size_t)(mutator->buffer_end - top) ? top + room : mutator->buffer_end;
}

/* A remnant is the unused end of an old region. Remnants are available only from a failed
 * collect_and_allocate until the next collection; at other times this returns NULL. */
static void *allocate_remnant(Mutator *mutator, size_t size)
{
    pthread_mutex_lock(&world.lock);
    void *memory = allocation_try_remnant(mutator, size);
    pthread_mutex_unlock(&world.lock);
    return memory;
}

/* Deoptimization calls this for each virtual object of a frame. If the heap is already known to be exhausted,
 * the remnants are open, and trying them first saves running futile full collections for every object.
 * Otherwise heap_allocate opens them if it fails, hence the second try. */
void *heap_allocate_urgently(Mutator *mutator, size_t size)
{
    void *memory = allocate_remnant(mutator, size);
    memory = memory ? memory : heap_allocate(mutator, size);
    return memory ? memory : allocate_remnant(mutator, size);
}

/* Returns once a cycle that began after the call has ended. One that is already active will not do, since it
 * keeps alive whatever was reachable when it began. */
static void run_whole_cycle(Mutator *mutator, GcCause cause)
{
    world_take_collection_lock(mutator);
    uint32_t number = cycle_next_number();
    if (cycle_is_active()) {
        cycle_await(mutator, number - 1);
        world_take_collection_lock(mutator);
    }
    /* Another thread may have begun the wanted cycle while this one waited. */
    bool has_begun = cycle_next_number() != number;
    if (!has_begun) {
        world_stop(mutator);
        has_begun = pause_start_cycle(cause);
        world_resume(mutator);
    }
    /* cycle_await releases the lock itself. If no cycle could start, pause_start_cycle has run a full
     * collection in its place, and there is nothing to wait for. */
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
    /* Class metadata that has passed its threshold has not run out yet. So it is enough that a cycle, which
     * unloads classes, is under way, and the caller does not wait for its end. */
    bool is_concurrent = cause == GC_CAUSE_METADATA_THRESHOLD && flags.UseG1GC;
    world_take_collection_lock(mutator);
    if (!is_concurrent || !cycle_is_active()) {
        world_stop(mutator);
        /* Exhausted metadata calls for the last resort, since soft references may keep loaders alive. */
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
    /* Guarded by the collection lock. */
    static unsigned collections;
    if (++mutator->stress_count < flags.StressGCInterval)
        return;
    mutator->stress_count = 0;
    world_take_collection_lock(mutator);
    world_stop(mutator);
    unsigned step = ++collections % STRESS_ROUND;
    if (step == STRESS_ROUND / 8)
        rescaling_try();
    if (step == 0)
        pause_full(GC_CAUSE_STRESS, false);
    else if (step == STRESS_ROUND / 4 && flags.UseG1GC && !cycle_is_active())
        pause_start_cycle(GC_CAUSE_STRESS);
    else
        pause_young(GC_CAUSE_STRESS);
    world_resume(mutator);
    world_release_collection_lock();
}

/* A pin keeps the object's whole region in place. The count is atomic, and needs no lock against a pause: the
 * caller is running, so a pause has to wait for it to reach a safepoint. */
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
    clearing_close();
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

/* `count` is a pause's serial number, among the full pauses or among the young ones. The history is a ring
 * indexed by it, so the entry may be that of an earlier or later pause. Its own count tells. */
bool heap_recall_pause(PauseSeries series, uint64_t count, PauseTotals *totals)
{
    pthread_mutex_lock(&world.lock);
    *totals = *report_history(series, count);
    pthread_mutex_unlock(&world.lock);
    return totals->count == count;
}

size_t heap_allocated_by(const Mutator *mutator)
{
    return allocation_total(mutator);
}

size_t heap_allocated_by_all(void)
{
    pthread_mutex_lock(&world.lock);
    size_t bytes = world.allocated_by_detached;
    EACH_MUTATOR (mutator)
        bytes += allocation_total(mutator);
    pthread_mutex_unlock(&world.lock);
    return bytes;
}
