#include "base/vector.h"
#include "base/c_heap.h"

#include <string.h>

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    uint32_t old_capacity = *capacity;
    REQUIRE(old_capacity <= UINT32_MAX / 2);
    *capacity = old_capacity ? 2 * old_capacity : 4;
    if (!arena)
        return c_heap_resize(items, *capacity, item_size);
    void *grown = arena_alloc(arena, *capacity * item_size);
    return old_capacity ? memcpy(grown, items, old_capacity * item_size) : grown;
}
