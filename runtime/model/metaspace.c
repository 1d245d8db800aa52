#include "runtime/model/metaspace.h"
#include "base/flags.h"
#include "base/os.h"
#include "runtime/model/loader.h"

#include <stdlib.h>
#include <string.h>

enum : size_t {
    CLASS_RANGE_SIZE = 512 * MB, /* about a million classes */
    CLASS_RANGE_LIMIT = 2 * GB,
    PROBE_STEP = 64 * MB,
    COMMIT_STEP = 256 * KB,
    BLOCK_ALIGN = 64, /* so that the shape and the display share a cache line */
    LARGEST_EXACT_BLOCK = 4 * KB,
    SIZE_CLASS_COUNT = LARGEST_EXACT_BLOCK / BLOCK_ALIGN + 64,
};

typedef struct AdoptedArena {
    struct AdoptedArena *next;
    Arena arena;
} AdoptedArena;

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

/* Blocks come from the free list of their size, or else from the top. */
static struct {
    pthread_mutex_t lock;
    char *start, *top, *committed_end, *end;
    size_t used;
    FreeBlock *free[SIZE_CLASS_COUNT];
} range = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Atomic size_t total_used, total_committed;

_Atomic(Metaspace *) metaspaces;

void metaspace_start(void)
{
    for (size_t at = PROBE_STEP; !range.start && at + CLASS_RANGE_SIZE <= CLASS_RANGE_LIMIT; at += PROBE_STEP)
        range.start = os_reserve((void *)at, CLASS_RANGE_SIZE, OS_PAGE_SIZE);
    if (!range.start)
        FATAL("no room for %zu MB of classes in the first 2 GB of address space", CLASS_RANGE_SIZE / MB);
    range.top = range.committed_end = range.start;
    range.end = range.start + CLASS_RANGE_SIZE;
}

static size_t block_size(uint32_t vtable_length)
{
    size_t size = align_up(sizeof(Class) + vtable_length * sizeof(Method *), BLOCK_ALIGN);
    return size <= LARGEST_EXACT_BLOCK ? size : (size_t)2 << (63 - __builtin_clzll(size - 1));
}

static FreeBlock **free_list(size_t size)
{
    size_t doublings = size <= LARGEST_EXACT_BLOCK ? 0 : (size_t)__builtin_ctzll(size);
    return &range.free[MIN(size, (size_t)LARGEST_EXACT_BLOCK) / BLOCK_ALIGN + doublings];
}

static void *take_block(size_t size)
{
    FreeBlock **list = free_list(size);
    FreeBlock *block = *list;
    if (block) {
        *list = block->next;
        return memset(block, 0, size);
    }
    if (size > (size_t)(range.committed_end - range.top)) {
        size_t more = align_up(size, COMMIT_STEP);
        if (more > (size_t)(range.end - range.committed_end) || !os_commit(range.committed_end, more))
            return NULL;
        range.committed_end += more;
    }
    range.top += size;
    return range.top - size;
}

Class *metaspace_add_class(const Class *draft)
{
    Metaspace *space = draft->space;
    size_t size = block_size(draft->vtable_length);
    pthread_mutex_lock(&range.lock);
    Class *class = take_block(size);
    if (class) {
        range.used += size;
        *class = *draft;
        class->interface_table = class_empty_interface_table;
        class->shape.keeper = space->is_permanent ? NULL : &class->mirror;
        class->next_in_space = space->classes;
        atomic_store_explicit(&space->classes, class, memory_order_release);
    }
    pthread_mutex_unlock(&range.lock);
    return class;
}

static void free_classes(Metaspace *space)
{
    pthread_mutex_lock(&range.lock);
    for (Class *class = space->classes, *next; class; class = next) {
        next = class->next_in_space;
        size_t size = block_size(class->vtable_length);
        FreeBlock **list = free_list(size);
        FreeBlock *block = (FreeBlock *)class;
        block->next = *list;
        *list = block;
        range.used -= size;
    }
    pthread_mutex_unlock(&range.lock);
}

static void count_growth(Metaspace *space, size_t used, size_t committed)
{
    space->used += used;
    space->committed += committed;
    total_used += used;
    total_committed += committed;
}

Metaspace *metaspace_new(Loader *loader, bool is_single_class)
{
    Metaspace *space = allocate_zeroed(1, sizeof *space);
    space->loader = loader;
    space->is_single_class = space->is_unfinished = is_single_class;
    space->is_permanent = !flags.ClassUnloading || (!is_single_class && loader_is_permanent(loader));
    pthread_mutex_init(&space->lock, NULL);
    size_t size = sizeof *space + (is_single_class ? 0 : sizeof *loader);
    count_growth(space, size, size);
    space->next = metaspaces;
    while (!atomic_compare_exchange_weak(&metaspaces, &space->next, space)) {
    }
    return space;
}

void metaspace_free(Metaspace *space)
{
    free_classes(space);
    for (AdoptedArena *adopted = space->adopted; adopted; adopted = adopted->next)
        arena_release(&adopted->arena);
    arena_release(&space->arena);
    total_used -= space->used;
    total_committed -= space->committed;
    pthread_mutex_destroy(&space->lock);
    free(space);
}

static size_t arena_used(const Arena *arena)
{
    return arena->reserved - (size_t)(arena->end - arena->top);
}

Arena *metaspace_open(Metaspace *space)
{
    pthread_mutex_lock(&space->lock);
    return &space->arena;
}

/* The totals catch up whenever the arena takes a chunk, which keeps shared counters off the common path. */
void metaspace_close(Metaspace *space)
{
    if (space->arena.reserved != space->counted) {
        size_t growth = space->arena.reserved - space->counted;
        space->counted = space->arena.reserved;
        count_growth(space, growth, growth);
    }
    pthread_mutex_unlock(&space->lock);
}

void *metaspace_alloc(Metaspace *space, size_t size)
{
    void *memory = arena_alloc(metaspace_open(space), size);
    metaspace_close(space);
    return memory;
}

void metaspace_adopt(Metaspace *space, Arena *arena)
{
    AdoptedArena *adopted = ARENA_NEW(metaspace_open(space), AdoptedArena);
    *adopted = (AdoptedArena){space->adopted, *arena};
    space->adopted = adopted;
    count_growth(space, arena_used(arena), arena->reserved);
    metaspace_close(space);
    *arena = (Arena){0};
}

MetaspaceUsage metaspace_usage(void)
{
    pthread_mutex_lock(&range.lock);
    size_t class_used = range.used;
    size_t class_committed = (size_t)(range.committed_end - range.start);
    pthread_mutex_unlock(&range.lock);
    size_t used = total_used;
    return (MetaspaceUsage){.used = used + class_used,
                            .committed = MAX((size_t)total_committed, used) + class_committed,
                            .class_used = class_used,
                            .class_committed = class_committed,
                            .class_reserved = CLASS_RANGE_SIZE};
}
