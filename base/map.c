#include "base/map.h"
#include "base/c_heap.h"
#include "base/hash_table.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 8 };

static bool entry_is_used(const void *entry)
{
    return ((const MapEntry *)entry)->key != 0;
}

static uint32_t entry_hash(const void *entry)
{
    return hash_word(((const MapEntry *)entry)->key);
}

static const HashEntryType entry_type = {sizeof(MapEntry), entry_is_used, entry_hash};

static void copy_entry(void *to, const void *from)
{
    *(MapEntry *)to = *(const MapEntry *)from;
}

/* The entry that holds `key`, or the empty one where it belongs. */
static MapEntry *probe(const Map *map, uintptr_t key)
{
    HASH_TABLE_PROBE (i, hash_word(key), map->capacity - 1)
        if (!map->entries[i].key || map->entries[i].key == key)
            return &map->entries[i];
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = (uint32_t)hash_table_grown_capacity(old.capacity, FIRST_CAPACITY);
    map->entries = map->arena ? ARENA_ARRAY(map->arena, MapEntry, map->capacity)
                              : c_heap_allocate(map->capacity, sizeof(MapEntry));
    hash_table_rehash(entry_type, map->entries, map->capacity - 1, old.entries, old.capacity);
    map_release(&old);
}

void *map_get(const Map *map, uintptr_t key)
{
    return map->count ? probe(map, key)->value : NULL;
}

void map_put(Map *map, uintptr_t key, void *value)
{
    ASSERT(key != 0);
    if (hash_table_is_full(map->count, map->capacity, HASH_LOAD_THREE_QUARTERS))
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
    size_t hole = hash_table_shift_back(entry_type, map->entries, map->capacity - 1,
                                        (size_t)(entry - map->entries), copy_entry);
    map->entries[hole] = (MapEntry){0};
    map->count--;
}

void map_release(Map *map)
{
    if (!map->arena)
        free(map->entries);
    *map = (Map){.arena = map->arena};
}
