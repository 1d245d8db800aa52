/* runtime/service/synchronizers.h: which thread holds which lock of java.util.concurrent.
 *
 * Such a lock names its owner, but nothing leads from a thread to its locks, so finding them takes a walk of
 * the heap. Nothing here reaches a safepoint.
 */
#pragma once
#include "base/map.h"
#include "base/vector.h"
#include "runtime/thread/thread.h"

/* The java.lang.Thread that owns `object`; NULL if that is no synchronizer, or is free. */
Object *synchronizers_owner(const Object *object);

typedef VECTOR(Object *) Synchronizers;

typedef struct SynchronizerIndex {
    Map by_owner; /* of Synchronizers */
} SynchronizerIndex;

/* During an inspection of the heap, and good until it ends. It may list locks that are no longer reachable,
 * so one that is kept beyond that goes through barrier_keep_alive. */
SynchronizerIndex synchronizers_find(void);
void synchronizers_release(SynchronizerIndex *index);

/* `owner` is a java.lang.Thread. The result belongs to the index. */
Synchronizers synchronizers_held_by(const SynchronizerIndex *index, const Object *owner);
