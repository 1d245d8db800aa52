/* runtime/model/metaspace.h: the memory of classes that are unloaded together.
 *
 * Each loader has a metaspace, and so has each hidden class that may be unloaded on its own. Only class
 * structures lie in the class range, which is below 2 GB so that a header can hold their address.
 * Any thread may call, in any state. Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "base/arena.h"
#include "runtime/model/types.h"

#include <pthread.h>

struct Metaspace {
    Metaspace *next; /* in `metaspaces` */
    Loader *loader;
    _Atomic(Class *) classes; /* newest first, through Class.next_in_space */
    bool is_single_class;

    pthread_mutex_t lock; /* guards what follows */
    Arena arena;
    struct ClassChunk *chunks;
    char *class_top;
    char *class_end;
    struct Profile *profiles;
    size_t used;
    size_t class_used;
    size_t charged;
};

/* Newest first. A running thread may walk the list until its next safepoint. */
extern _Atomic(Metaspace *) metaspaces;

/* Reserves the class range. Comes before the heap is reserved, so that both get low addresses. */
void metaspace_start(void);

/* The end of the class range, above which the heap may lie. */
uintptr_t metaspace_class_range_end(void);

Metaspace *metaspace_new(Loader *loader, bool is_single_class);
/* Of a metaspace that has left the list, at a safepoint. */
void metaspace_free(Metaspace *space);

/* Zeroed memory; never NULL. The limit is enforced when a class is defined, and not here. */
void *metaspace_alloc(Metaspace *space, size_t size);
#define METASPACE_ARRAY(space, Type, count) ((Type *)metaspace_alloc(space, sizeof(Type) * (size_t)(count)))

/* Zeroed memory in the class range, or NULL if that is full. */
Class *metaspace_alloc_class(Metaspace *space, size_t size);

/* Counts memory that the classes of `space` hold on the C heap. */
void metaspace_charge(Metaspace *space, size_t size);

/* In bytes, over all metaspaces. The first two include the class range. */
typedef struct MetaspaceUsage {
    size_t used;
    size_t committed;
    size_t class_used;
    size_t class_committed;
} MetaspaceUsage;

MetaspaceUsage metaspace_usage(void);
