/* gc/world.h: the mutators, and the right to stop them.
 *
 * Whoever collects holds the turn: a mutator for a pause, or the marking thread, which gives it up as soon as
 * another wants it. All of the collector's state that has no lock of its own belongs to the turn's holder.
 *
 * Locks are taken in this order: the turn, the embedder's stop, world.lock, any other.
 */
#pragma once
#include "gc/embedder.h"

#include <pthread.h>

typedef struct World {
    const Embedder *embedder;
    pthread_mutex_t lock; /* guards the rest, allocation from regions, and counters; held through a pause */
    Mutator *mutators;
    size_t allocated_by_detached;
    int64_t stop_nanos; /* how long the mutators took to stop, the last time */
    bool is_marking;
} World;

extern World world;

#define EACH_MUTATOR(mutator) for (Mutator *mutator = world.mutators; mutator; mutator = mutator->next)

/* `self` is NULL on the marking thread. A mutator may reach a safepoint here. */
void world_take_collection_lock(Mutator *self);
void world_release_collection_lock(void);
bool world_collection_lock_is_wanted(void);
/* Lets a mutator that wants the turn have it, and takes it back. */
void world_yield_collection_lock(void);

/* For the turn's holder. Stopping also retires every allocation buffer. */
void world_stop(Mutator *self);
void world_resume(Mutator *self);

/* Switches the barrier. The world is stopped. Switching it on must be followed, in the same pause, by an
 * evacuation, which replaces every CARD_DIRTY. */
void world_set_marking(bool is_marking);

/* The embedder's listings, with the collector's own roots. */
void world_visit_strong_roots(RootVisitor *visitor);
/* The roots of code and classes, which only a trace of the whole heap may treat as weak. */
void world_visit_metadata_roots(RootVisitor *visitor);
