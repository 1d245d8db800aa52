#include "base/map.h"

#include <stdlib.h>

/* The entry that holds `key`, or the empty one where it belongs. */
static MapEntry *probe(const Map *map, uintptr_t key)
{
    uint32_t mask = map->capacity - 1;
    uint32_t index = hash_word(key) & mask;
    while (map->entries[index].key && map->entries[index].key != key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = map->arena ? ARENA_ARRAY(map->arena, MapEntry, map->capacity)
                              : allocate_zeroed(map->capacity, sizeof(MapEntry));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *probe(map, old.entries[i].key) = old.entries[i];
    map_release(&old);
}

void *map_get(const Map *map, uintptr_t key)
{
    return map->count ? probe(map, key)->value : NULL;
}

void map_put(Map *map, uintptr_t key, void *value)
{
    ASSERT(key != 0);
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    MapEntry *entry = probe(map, key);
    map->count += entry->key == 0;
    *entry = (MapEntry){key, value};
}

void map_remove(Map *map, uintptr_t key)
{
    MapEntry *entry = map->count ? probe(map, key) : NULL;
    if (!entry || !entry->key)
        return;
    /* Later entries of the run move back over the hole, so that no probe stops short of them. */
    uint32_t mask = map->capacity - 1;
    uint32_t hole = (uint32_t)(entry - map->entries);
    for (uint32_t i = (hole + 1) & mask; map->entries[i].key; i = (i + 1) & mask) {
        uint32_t home = hash_word(map->entries[i].key) & mask;
        if (((i - home) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole] = (MapEntry){0};
    map->count--;
}

void map_release(Map *map)
{
    if (!map->arena)
        free(map->entries);
    *map = (Map){.arena = map->arena};
}
