#include "gc/world.h"

#include "base/os.h"
#include "gc/account.h"
#include "gc/allocation.h"
#include "gc/barrier.h"
#include "gc/pause_log.h"
#include "gc/reference.h"
#include "gc/refinement.h"
#include "gc/scan.h"
#include "gc/sizing.h"
#include "gc/weak_table.h"

World world = {.lock = PTHREAD_MUTEX_INITIALIZER};
ReferenceLayout scan_reference_layout;

static struct {
    pthread_mutex_t lock;
    _Atomic unsigned waiting;
    _Atomic unsigned waiting_mutators;
    _Atomic uint32_t handovers;
} collection_lock = {.lock = PTHREAD_MUTEX_INITIALIZER};

void world_take_collection_lock(Mutator *self)
{
    if (pthread_mutex_trylock(&collection_lock.lock) != 0) {
        collection_lock.waiting++;
        collection_lock.waiting_mutators += self != NULL;
        if (self)
            world.embedder->begin_wait(self);
        pthread_mutex_lock(&collection_lock.lock);
        collection_lock.waiting--;
        collection_lock.waiting_mutators -= self != NULL;
        collection_lock.handovers++;
        os_futex_wake(&collection_lock.handovers, INT32_MAX); /* several threads may have yielded */
        if (self)
            world.embedder->end_wait(self);
    }
}

void world_release_collection_lock(void)
{
    pthread_mutex_unlock(&collection_lock.lock);
}

bool world_collection_lock_is_wanted(void)
{
    return atomic_load_explicit(&collection_lock.waiting, memory_order_relaxed) > 0;
}

bool world_collection_lock_is_wanted_by_mutator(void)
{
    return atomic_load_explicit(&collection_lock.waiting_mutators, memory_order_relaxed) > 0;
}

/* A mutex is not fair: after a plain unlock and lock, this thread would usually win again. So it sleeps until
 * `handovers` shows that a waiter has had the lock. */
void world_yield_collection_lock(void)
{
    if (!world_collection_lock_is_wanted())
        return;
    uint32_t handovers = collection_lock.handovers;
    world_release_collection_lock();
    while (collection_lock.handovers == handovers)
        os_futex_wait(&collection_lock.handovers, handovers, OS_FOREVER);
    world_take_collection_lock(NULL);
}

static void retire_buffers(unsigned)
{
    enum { GRAIN = 256, AHEAD = 16 };
    Mutator **mutators = world.mutators.at;
    size_t count = world.mutators.count;
    EACH_CLAIMED (i, count, GRAIN) {
        if (i + AHEAD < count)
            __builtin_prefetch(&mutators[i + AHEAD]->buffer_end, 1);
        allocation_retire_buffer(mutators[i]);
    }
}

void world_stop(Mutator *self)
{
    int64_t start = os_monotonic_nanos();
    account_open();
    workers_begin_pause();
    world.embedder->stop_world(self);
    workers_alert();
    pthread_mutex_lock(&world.lock);
    world.stop_nanos = os_monotonic_nanos() - start;
    scan_reference_layout = world.embedder->reference_layout();
    static WorkerPhase phase = {.name = "Retire Buffers", .task = retire_buffers};
    workers_run(&phase, sizing_worker_count());
    account_step("Other");
}

/* The VM's exit waits for a mutator, but not for a collector's thread, whose lines could therefore be lost.
 */
void world_resume(Mutator *self)
{
    refinement_follow_pause();
    if (!self)
        pause_log_flush();
    account_step("Resume");
    workers_end_pause();
    pthread_mutex_unlock(&world.lock);
    world.embedder->resume_world(self);
    references_announce();
    account_stop();
    pause_log_flush();
    account_close();
}

void world_set_marking(Marking marking)
{
    world.marking = marking;
    barrier_layout.dirty = marking == MARKING_TRACES ? CARD_WATCHED : CARD_DIRTY;
    EACH_MUTATOR (mutator)
        mutator->marking = marking;
}

void world_visit_strong_roots(RootVisitor *visitor)
{
    world.embedder->visit_strong_roots(visitor);
    CLAIMED_ONCE ()
        references_visit_pending(visitor);
}

void world_visit_weak_roots(RootVisitor *visitor)
{
    world.embedder->visit_weak_roots(visitor);
    for (const WeakTable *const *table = world.embedder->weak_tables; *table; table++)
        (*table)->visit(visitor);
}

void world_visit_metadata_roots(RootVisitor *visitor)
{
    world.embedder->visit_class_roots(visitor);
    world.embedder->visit_code_roots(visitor);
}

static struct {
    RootListing *list;
    const RootVisitor *visitor;
} listing;

static void list_as(unsigned worker)
{
    RootVisitor visitor = *listing.visitor;
    visitor.worker = worker;
    listing.list(&visitor);
}

void world_list_roots(WorkerPhase *phase, RootListing *list, const RootVisitor *visitor,
                      unsigned worker_count)
{
    listing.list = list;
    listing.visitor = visitor;
    phase->task = list_as;
    workers_run(phase, worker_count);
    world.embedder->settle_roots();
}
