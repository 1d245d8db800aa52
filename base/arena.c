#include "base/arena.h"

#include "base/arena_pool.h"
#include "base/c_heap.h"
#include "base/lock_stripes.h"
#include "base/os.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size; /* with this header */
    char bytes[];
} ArenaChunk;

/* A program may have a small arena for each of a great many class loaders, so the first chunks are all small.
 * Then they double, so that a compilation's arena makes few calls. The sizes here are chosen, not measured.
 */
enum : size_t { SMALLEST_CHUNK = KB, DOUBLING_FROM = 8 * KB, LARGEST_CHUNK = 64 * KB };

/* The first chunks come from a pool, whose pages are asked for many at a time: that costs half of what a
 * fault for each would. Later chunks come from the C heap, as do all when a sanitizer is to watch them. */
enum : size_t { POOL_SIZE = __has_feature(address_sanitizer) ? 0 : 60 * MB, POOL_STEP = 256 * KB };
/* The pool has the Methods and the profiles, and an instruction that names a low address is shorter. This is
 * below the class range, and free unless the host program is not position-independent. */
enum : uintptr_t { LOW_POOL_ADDRESS = 4 * MB };

static BlockPool pool;

/* Free chunks of the smallest size, which are most of all that are taken. Threads seldom share a list, and
 * turn to the pool and its one lock only when theirs is empty or full. */
typedef struct Spares {
    alignas(64) pthread_mutex_t lock; /* a cache line each */
    ArenaChunk *first;
    uint32_t count;
} Spares;

enum : uint32_t { SPARES_AT_ONCE = 8, MOST_SPARES = 24 };

static Spares spares[LOCK_STRIPE_COUNT]; /* by thread */

__attribute__((constructor)) static void reserve_pool(void)
{
    if (!POOL_SIZE)
        return;
    void *start = os_reserve((void *)LOW_POOL_ADDRESS, POOL_SIZE, OS_PAGE_SIZE)
                      ?: os_reserve(NULL, POOL_SIZE, OS_PAGE_SIZE);
    if (start)
        block_pool_init(&pool, start, POOL_SIZE, POOL_STEP, true);
}

static Spares *lock_own_spares(void)
{
    Spares *list = &spares[lock_stripe_index((const void *)pthread_self())];
    pthread_mutex_lock(&list->lock);
    return list;
}

static void push_spare(Spares *list, ArenaChunk *chunk)
{
    chunk->next = list->first;
    list->first = chunk;
    list->count++;
}

static ArenaChunk *pop_spare(Spares *list)
{
    ArenaChunk *chunk = list->first;
    if (chunk) {
        list->first = chunk->next;
        list->count--;
    }
    return chunk;
}

/* Zeroed, or NULL. */
static ArenaChunk *take_from_pool(size_t size)
{
    if (size != SMALLEST_CHUNK)
        return block_pool_take(&pool, size);
    Spares *list = lock_own_spares();
    char *run = list->first ? NULL : block_pool_take(&pool, SPARES_AT_ONCE * size);
    for (uint32_t i = SPARES_AT_ONCE; run && i--;)
        push_spare(list, (ArenaChunk *)(run + i * size));
    ArenaChunk *chunk = pop_spare(list);
    pthread_mutex_unlock(&list->lock);
    return chunk ? memset(chunk, 0, size) : block_pool_take(&pool, size);
}

static bool keep_as_spare(ArenaChunk *chunk)
{
    Spares *list = lock_own_spares();
    bool has_room = list->count < MOST_SPARES;
    if (has_room)
        push_spare(list, chunk);
    pthread_mutex_unlock(&list->lock);
    return has_room;
}

static void free_chunk(ArenaChunk *chunk)
{
    if (!block_pool_contains(&pool, chunk))
        free(chunk);
    else if (chunk->size != SMALLEST_CHUNK || !keep_as_spare(chunk))
        block_pool_give(&pool, chunk, chunk->size);
}

void arena_trim_unused(void)
{
    for (Spares *list = spares; list < spares + COUNT_OF(spares); list++) {
        pthread_mutex_lock(&list->lock);
        for (ArenaChunk *chunk; (chunk = pop_spare(list));)
            block_pool_give(&pool, chunk, SMALLEST_CHUNK);
        pthread_mutex_unlock(&list->lock);
    }
    block_pool_trim(&pool);
    malloc_trim(0);
}

BlockPool *arena_pool(void)
{
    return &pool;
}

ArenaPoolUsage arena_pool_usage(void)
{
    return (ArenaPoolUsage){pool.size, pool.committed, pool.used};
}

/* A request of more than half a chunk gets a chunk of its own, and the arena goes on filling the current
 * one. */
void *arena_grow(Arena *arena, size_t size)
{
    size_t usual = SMALLEST_CHUNK;
    while (arena->reserved >= DOUBLING_FROM && usual < LARGEST_CHUNK && 2 * usual <= arena->reserved)
        usual *= 2;
    bool oversized = size > usual / 2;
    size_t chunk_size = oversized ? sizeof(ArenaChunk) + size : usual;
    ArenaChunk *chunk = (oversized ? NULL : take_from_pool(usual)) ?: c_heap_allocate(1, chunk_size);
    chunk->next = arena->chunks;
    chunk->size = chunk_size;
    arena->chunks = chunk;
    arena->reserved += chunk_size;
    if (!oversized) {
        arena->top = chunk->bytes + size;
        arena->end = (char *)chunk + chunk_size;
    }
    return chunk->bytes;
}

void *arena_copy(Arena *arena, const void *source, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

void arena_release(Arena *arena)
{
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free_chunk(chunk);
    }
    *arena = (Arena){0};
}
