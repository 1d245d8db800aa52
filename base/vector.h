/* base/vector.h: growable arrays. {0} is an empty one.
 *
 * A vector grows either on the C heap (VECTOR_PUSH, then VECTOR_FREE) or in an arena (ARENA_PUSH), never
 * both. Growing moves the items.
 */
#pragma once
#include "base/arena.h"

#include <stdlib.h>

#define VECTOR(Type)              \
    struct {                      \
        Type *at;                 \
        uint32_t count, capacity; \
    }

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

#define ARENA_PUSH(arena, vector, ...)                                                                       \
    do {                                                                                                     \
        auto pushed_to = &(vector);                                                                          \
        typeof(*pushed_to->at) pushed = __VA_ARGS__;                                                         \
        if (UNLIKELY(pushed_to->count == pushed_to->capacity))                                               \
            pushed_to->at = vector_grow(arena, pushed_to->at, &pushed_to->capacity, sizeof(typeof(pushed))); \
        pushed_to->at[pushed_to->count++] = pushed;                                                          \
    } while (0)

#define VECTOR_PUSH(vector, ...) ARENA_PUSH(NULL, vector, __VA_ARGS__)
#define VECTOR_POP(vector) ((vector).at[--(vector).count])
#define VECTOR_LAST(vector) ((vector).at[(vector).count - 1])
#define VECTOR_FREE(vector) (free((vector).at), (void)((vector) = (typeof(vector)){0}))

/* `item` points at each item in turn. The vector must not grow meanwhile. */
#define VECTOR_EACH(item, vector) for (auto item = (vector).at; item != (vector).at + (vector).count; item++)
