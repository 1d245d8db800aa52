#include "gc/world.h"

#include "base/os.h"
#include "gc/allocation.h"
#include "gc/barrier.h"
#include "gc/reference.h"
#include "gc/scan.h"

World world = {.lock = PTHREAD_MUTEX_INITIALIZER};
ReferenceLayout reference_layout;

static struct {
    pthread_mutex_t lock;
    _Atomic unsigned waiting;
    _Atomic uint32_t handovers;
} turn = {.lock = PTHREAD_MUTEX_INITIALIZER};

void turn_take(Mutator *self)
{
    if (pthread_mutex_trylock(&turn.lock) != 0) {
        turn.waiting++;
        if (self)
            world.embedder->begin_wait(self);
        pthread_mutex_lock(&turn.lock);
        turn.waiting--;
        turn.handovers++;
        os_futex_wake(&turn.handovers, 1);
        if (self)
            world.embedder->end_wait(self);
    }
}

void turn_release(void)
{
    pthread_mutex_unlock(&turn.lock);
}

bool turn_is_wanted(void)
{
    return atomic_load_explicit(&turn.waiting, memory_order_relaxed) > 0;
}

void turn_yield(void)
{
    if (!turn_is_wanted())
        return;
    uint32_t handovers = turn.handovers;
    turn_release();
    while (turn.handovers == handovers)
        os_futex_wait(&turn.handovers, handovers, OS_FOREVER);
    turn_take(NULL);
}

void world_stop(Mutator *self)
{
    int64_t start = os_monotonic_nanos();
    world.embedder->stop_world(self);
    pthread_mutex_lock(&world.lock);
    world.stop_nanos = os_monotonic_nanos() - start;
    reference_layout = world.embedder->reference_layout();
    EACH_MUTATOR (mutator)
        allocation_retire_buffer(mutator);
}

void world_resume(Mutator *self)
{
    pthread_mutex_unlock(&world.lock);
    world.embedder->resume_world(self);
    references_announce();
}

void world_set_marking(bool is_marking)
{
    world.is_marking = is_marking;
    barrier_layout.dirty = is_marking ? CARD_WATCHED : CARD_DIRTY;
    EACH_MUTATOR (mutator)
        mutator->marking = is_marking;
}

void world_visit_strong_roots(RootVisitor *visitor)
{
    world.embedder->visit_strong_roots(visitor);
    references_visit_pending(visitor);
}

void world_visit_metadata_roots(RootVisitor *visitor)
{
    world.embedder->visit_code_roots(visitor);
    world.embedder->visit_keepers(visitor);
}
