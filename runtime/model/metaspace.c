#include "runtime/model/metaspace.h"
#include "base/block_pool.h"
#include "base/c_heap.h"
#include "base/flags.h"
#include "base/os.h"
#include "runtime/model/loader.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum : size_t {
    CLASS_RANGE_LIMIT = 2 * GB - 128 * MB, /* above lies the card table */
    CLASS_RANGE_STEP = 16 * MB,            /* the stock JVM rounds CompressedClassSpaceSize so */
    PROBE_STEP = 64 * MB,
    COMMIT_GRANULE = 64 * KB,
    BLOCK_ALIGN = 64, /* so that the shape and the display share a cache line */
    /* Less freed memory than this is kept for reuse, which saves system calls and page faults. Chosen, not
     * measured. */
    WORTH_TRIMMING = MB,
    QUICKLY_TRIMMED = 32 * MB, /* likewise */
};

typedef struct AdoptedArena {
    struct AdoptedArena *next;
    Arena arena;
} AdoptedArena;

typedef struct LentArena {
    Arena arena; /* first */
    struct LentArena *next;
    size_t counted; /* as in a Metaspace */
} LentArena;

static BlockPool class_range;

static _Atomic size_t total_used, total_committed; /* outside the class range */
static _Atomic size_t total_unloadable;
static _Atomic size_t freed_since_trim;
static _Atomic size_t peak_since_trim; /* the most that was occupied as something was freed */

_Atomic(Metaspace *) metaspace_list;

static void *reserve_low(size_t size)
{
    void *start = NULL;
    for (size_t at = PROBE_STEP; !start && at + size <= CLASS_RANGE_LIMIT; at += PROBE_STEP)
        start = os_reserve((void *)at, size, OS_PAGE_SIZE);
    return start;
}

static size_t wanted_range_size(void)
{
    size_t size = MIN(flags.CompressedClassSpaceSize, flags.MaxMetaspaceSize / 5 * 4);
    /* Under `ulimit -v` the heap and the threads need addresses too. */
    struct rlimit addresses;
    if (!flag_was_given(FLAG_CompressedClassSpaceSize) && getrlimit(RLIMIT_AS, &addresses) == 0)
        size = MIN(size, addresses.rlim_cur / 8);
    return align_up(MAX(size, (size_t)1), CLASS_RANGE_STEP);
}

/* A host program that is not position-independent has its image and C heap in the low 2 GB. So this shrinks
 * the range until it finds a gap that fits. */
void metaspace_start(void)
{
    size_t size = wanted_range_size();
    void *start;
    while (!(start = reserve_low(size)) && size > PROBE_STEP)
        size = align_down(size - 1, PROBE_STEP);
    if (!start)
        FATAL("no room for %zu MB of classes in the first 2 GB of address space", size / MB);
    flags.CompressedClassSpaceSize = size;
    block_pool_init(&class_range, start, size, COMMIT_GRANULE, false);
}

size_t metaspace_class_size(const Class *class)
{
    return align_up(sizeof(Class) + class->vtable_length * sizeof(Method *), BLOCK_ALIGN);
}

Class *metaspace_add_class(const Class *draft)
{
    Metaspace *space = draft->space;
    Class *class = block_pool_take(&class_range, metaspace_class_size(draft));
    if (!class)
        return NULL;
    *class = *draft;
    class->interface_table = class_empty_interface_table;
    class->shape.class_root = space->is_permanent ? NULL : &class->mirror;
    class->next_in_space = space->classes;
    while (!atomic_compare_exchange_weak(&space->classes, &class->next_in_space, class)) {
    }
    return class;
}

static void free_classes(Metaspace *space)
{
    for (Class *class = space->classes, *next; class; class = next) {
        next = class->next_in_space;
        freed_since_trim += metaspace_class_size(class);
        block_pool_give(&class_range, class, metaspace_class_size(class));
    }
}

static void count_growth(Metaspace *space, size_t used, size_t committed)
{
    space->used += used;
    space->committed += committed;
    total_used += used;
    total_committed += committed;
    if (!space->is_permanent)
        total_unloadable += committed;
}

Metaspace *metaspace_new(Loader *loader, bool is_single_class)
{
    static _Atomic uint16_t made;
    Metaspace *space = c_heap_allocate(1, sizeof *space);
    space->serial = made++;
    space->loader = loader;
    space->is_single_class = space->is_unfinished = is_single_class;
    space->is_permanent = !flags.ClassUnloading || (!is_single_class && loader_is_permanent(loader));
    pthread_mutex_init(&space->lock, NULL);
    size_t size = sizeof *space + (is_single_class ? 0 : sizeof *loader);
    count_growth(space, size, size);
    loader->single_space_count += is_single_class;
    Metaspace *first = metaspace_list;
    do
        space->next = first;
    while (!atomic_compare_exchange_weak(&metaspace_list, &first, space));
    return space;
}

bool metaspace_is_doomed(const Metaspace *space)
{
    if (space->is_permanent || space->is_unfinished)
        return false;
    if (space->version)
        return !space->version_root;
    if (space->is_single_class)
        return !space->classes || !class_element(space->classes)->mirror;
    return !loader_object(space->loader);
}

void metaspace_free(Metaspace *space)
{
    peak_since_trim = MAX((size_t)peak_since_trim, metaspace_occupied());
    free_classes(space);
    for (AdoptedArena *adopted = space->adopted; adopted; adopted = adopted->next)
        arena_release(&adopted->arena);
    arena_release(&space->arena);
    total_used -= space->used;
    total_committed -= space->committed;
    total_unloadable -= space->committed;
    freed_since_trim += space->committed;
    pthread_mutex_destroy(&space->lock);
    free(space);
}

void metaspace_trim(bool is_eager)
{
    size_t occupied = metaspace_occupied();
    bool is_needed_again = peak_since_trim > QUICKLY_TRIMMED && occupied > peak_since_trim / 4;
    if (freed_since_trim < WORTH_TRIMMING || (is_needed_again && !is_eager))
        return;
    freed_since_trim = peak_since_trim = 0;
    block_pool_trim(&class_range);
    arena_trim_unused();
}

size_t metaspace_occupied(void)
{
    return total_committed + class_range.used;
}

size_t metaspace_unloadable(void)
{
    return total_unloadable;
}

static size_t arena_room(const Arena *arena)
{
    return (size_t)(arena->end - arena->top);
}

Arena *metaspace_open(Metaspace *space)
{
    pthread_mutex_lock(&space->lock);
    return &space->arena;
}

/* The totals catch up whenever an arena takes a chunk, which keeps shared counters off the common path. */
static void count_arena(Metaspace *space, const Arena *arena, size_t *counted)
{
    if (arena->reserved == *counted)
        return;
    count_growth(space, arena->reserved - *counted, arena->reserved - *counted);
    *counted = arena->reserved;
}

void metaspace_close(Metaspace *space)
{
    count_arena(space, &space->arena, &space->counted);
    pthread_mutex_unlock(&space->lock);
}

void *metaspace_alloc(Metaspace *space, size_t size)
{
    void *memory = arena_alloc(metaspace_open(space), size);
    metaspace_close(space);
    return memory;
}

Arena *metaspace_borrow(Metaspace *space)
{
    ASSERT(space->is_permanent);
    Arena *own = metaspace_open(space);
    LentArena *lent = space->idle_arenas ?: ARENA_NEW(own, LentArena);
    space->idle_arenas = lent->next;
    metaspace_close(space);
    return &lent->arena;
}

void metaspace_give_back(Metaspace *space, Arena *arena)
{
    LentArena *lent = (LentArena *)arena;
    metaspace_open(space);
    count_arena(space, arena, &lent->counted);
    lent->next = space->idle_arenas;
    space->idle_arenas = lent;
    metaspace_close(space);
}

void metaspace_adopt(Metaspace *space, Arena *arena)
{
    AdoptedArena *adopted = ARENA_NEW(metaspace_open(space), AdoptedArena);
    *adopted = (AdoptedArena){space->adopted, *arena};
    space->adopted = adopted;
    count_growth(space, arena->reserved - arena_room(arena), arena->reserved);
    /* Its last chunk is often half empty. The space goes on in whichever has more room. */
    if (arena_room(arena) > arena_room(&space->arena)) {
        count_growth(space, arena_room(arena), 0);
        space->arena.top = arena->top;
        space->arena.end = arena->end;
    }
    metaspace_close(space);
    *arena = (Arena){0};
}

MetaspaceUsage metaspace_usage(void)
{
    size_t class_used = class_range.used;
    size_t class_committed = MAX((size_t)class_range.committed, class_used);
    size_t used = total_used;
    return (MetaspaceUsage){.used = used + class_used,
                            .committed = MAX((size_t)total_committed, used) + class_committed,
                            .class_used = class_used,
                            .class_committed = class_committed,
                            .class_reserved = class_range.size};
}
