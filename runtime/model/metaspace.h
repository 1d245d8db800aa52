/* runtime/model/metaspace.h: the memory of classes that are unloaded together.
 *
 * Each loader has a metaspace, and so has each hidden class that may be unloaded on its own, and each later
 * version of a class. Only class structures lie in the class range, which is below 2 GB so that a header can
 * hold their address. Any thread may call, in any state. Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "base/arena.h"
#include "runtime/model/types.h"

#include <pthread.h>

struct Metaspace {
    _Atomic(Metaspace *) next; /* in metaspace_list */
    Metaspace *next_doomed;    /* link/unload.c's own */
    Loader *loader;
    _Atomic(Class *) classes; /* newest first, through Class.next_in_space */
    ClassVersion *version;    /* if it holds a later version of a class, and no class */
    Object *version_root;     /* that version's */
    bool is_single_class;     /* or a single version */
    bool is_permanent;
    _Atomic bool is_unfinished; /* its single class has no mirror yet, which must not be taken for death */
    uint16_t serial;            /* counts the metaspaces that were made, and wraps around */

    pthread_mutex_t lock; /* guards what follows */
    Arena arena;
    struct AdoptedArena *adopted;
    struct LentArena *idle_arenas;
    _Atomic(struct Profile *) profiles; /* these two only grow at the front, and may be read without it */
    _Atomic(struct LooseTypes *) loose_types;
    size_t used; /* its share of MetaspaceUsage, without the class range */
    size_t committed;
    size_t counted; /* the part of `arena` that those two include */
};

/* Newest first. Only unloading removes a space, which keeps its `next`. Others walk it by EACH_METASPACE. */
extern _Atomic(Metaspace *) metaspace_list;

/* Whether what it holds has been found dead, or was never finished: see link/unload.h. */
bool metaspace_is_doomed(const Metaspace *space);

/* All that are not doomed. The caller is running or holds a safepoint, and passes none during the walk. */
#define EACH_METASPACE(space)                                           \
    for (Metaspace *space = metaspace_list; space; space = space->next) \
        if (!metaspace_is_doomed(space))

/* Reserves the class range, and writes its size back to CompressedClassSpaceSize. Comes before the heap is
 * reserved, so that both get low addresses. */
void metaspace_start(void);

Metaspace *metaspace_new(Loader *loader, bool is_single_class);
/* Frees it and its classes' structures, once no thread can reach it. */
void metaspace_free(Metaspace *space);
/* Returns what has been freed to the system, if that is much. It takes long, and holds up threads that use
 * the C heap. So unless `is_eager`, it leaves a large program what its next classes are likely to need. */
void metaspace_trim(bool is_eager);

/* Zeroed memory; never NULL. The limit is enforced when a class is defined, and not here. */
void *metaspace_alloc(Metaspace *space, size_t size);
#define METASPACE_ARRAY(space, Type, count) ((Type *)metaspace_alloc(space, sizeof(Type) * (size_t)(count)))

/* Locks `space`, so that the caller may use its arena until it closes it again. */
Arena *metaspace_open(Metaspace *space);
void metaspace_close(Metaspace *space);

/* For longer work in a permanent space, such as parsing: an arena of the space's that only the caller uses,
 * with no lock, until it gives it back. A space has as many as have been out at once. */
Arena *metaspace_borrow(Metaspace *space);
void metaspace_give_back(Metaspace *space, Arena *arena);

/* Takes over the contents of `arena`, and leaves that empty. */
void metaspace_adopt(Metaspace *space, Arena *arena);

/* A copy of `draft` in the class range and in its space's list, with an empty vtable of the length that it
 * gives. NULL if the range is full. */
Class *metaspace_add_class(const Class *draft);

/* What the class takes of that range. */
size_t metaspace_class_size(const Class *class);

/* In bytes, over all metaspaces. The first two include the class range. */
typedef struct MetaspaceUsage {
    size_t used;
    size_t committed;
    size_t class_used;
    size_t class_committed;
    size_t class_reserved;
} MetaspaceUsage;

MetaspaceUsage metaspace_usage(void);

/* What counts against MetaspaceSize and MaxMetaspaceSize: the committed bytes that no new class could use. */
size_t metaspace_occupied(void);
/* How much of that, outside the class range, is in spaces that are not permanent. */
size_t metaspace_unloadable(void);
