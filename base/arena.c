#include "base/arena.h"

#include "base/os.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size; /* with this header */
    char bytes[];
} ArenaChunk;

/* Chunks double, so that a hidden class's arena stays small and a compilation's makes few calls. */
enum : size_t { SMALLEST_CHUNK = KB, LARGEST_CHUNK = 64 * KB, CHUNK_SIZES = 7 };

/* The first chunks come from a pool, whose pages are asked for many at a time: that costs half of what a
 * fault for each would. Later chunks come from the C heap, as do all when a sanitizer is to watch them. */
enum : size_t { POOL_SIZE = __has_feature(address_sanitizer) ? 0 : 64 * MB, POOL_STEP = 256 * KB };

static struct {
    pthread_mutex_t lock;
    char *start;
    size_t used, committed;
    ArenaChunk *free[CHUNK_SIZES];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

__attribute__((constructor)) static void reserve_pool(void)
{
    pool.start = POOL_SIZE ? os_reserve(NULL, POOL_SIZE, OS_PAGE_SIZE) : NULL;
}

static bool grow_pool(void)
{
    if (!pool.start || pool.committed == POOL_SIZE || !os_commit(pool.start + pool.committed, POOL_STEP))
        return false;
    os_populate(pool.start + pool.committed, POOL_STEP);
    pool.committed += POOL_STEP;
    return true;
}

static ArenaChunk **free_list(size_t size)
{
    return &pool.free[__builtin_ctzll(size / SMALLEST_CHUNK)];
}

/* Zeroed, or NULL. `size` is one of the usual ones. */
static ArenaChunk *take_from_pool(size_t size)
{
    pthread_mutex_lock(&pool.lock);
    ArenaChunk *used = *free_list(size);
    ArenaChunk *fresh = NULL;
    if (used) {
        *free_list(size) = used->next;
    } else if (pool.used + size <= pool.committed || grow_pool()) {
        fresh = (ArenaChunk *)(pool.start + pool.used);
        pool.used += size;
    }
    pthread_mutex_unlock(&pool.lock);
    return used ? memset(used, 0, size) : fresh;
}

static void free_chunk(ArenaChunk *chunk)
{
    if (!pool.start || (uintptr_t)chunk - (uintptr_t)pool.start >= POOL_SIZE) {
        free(chunk);
        return;
    }
    pthread_mutex_lock(&pool.lock);
    chunk->next = *free_list(chunk->size);
    *free_list(chunk->size) = chunk;
    pthread_mutex_unlock(&pool.lock);
}

void *arena_grow(Arena *arena, size_t size)
{
    size_t usual = SMALLEST_CHUNK;
    while (usual < LARGEST_CHUNK && 2 * usual <= arena->reserved)
        usual *= 2;
    bool oversized = size > usual / 2;
    size_t chunk_size = oversized ? sizeof(ArenaChunk) + size : usual;
    ArenaChunk *chunk = (oversized ? NULL : take_from_pool(usual)) ?: allocate_zeroed(1, chunk_size);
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
