#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    char bytes[];
} ArenaChunk;

/* Chunks double, so that a hidden class's arena stays small and a compilation's makes few calls. */
enum { SMALLEST_CHUNK = 1024, LARGEST_CHUNK = 64 * 1024 };

void *arena_grow(Arena *arena, size_t size)
{
    size_t usual = MIN(MAX(arena->reserved, (size_t)SMALLEST_CHUNK), (size_t)LARGEST_CHUNK);
    bool oversized = size > usual / 2;
    size_t capacity = oversized ? size : usual;
    ArenaChunk *chunk = allocate_zeroed(1, sizeof *chunk + capacity);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->reserved += capacity;
    if (!oversized) {
        arena->top = chunk->bytes + size;
        arena->end = chunk->bytes + capacity;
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
        free(chunk);
    }
    *arena = (Arena){0};
}
