/* runtime/model/shared_map.h: a map from non-zero words to pointers, which is read without a lock.
 *
 * An entry is never changed or removed. A full table is replaced, and stays in its metaspace for the
 * readers that are still in it. {0} is an empty map.
 */
#pragma once
#include "base/hash_table.h"
#include "base/map.h"
#include "runtime/model/types.h"

typedef struct SharedEntry {
    _Atomic uintptr_t key; /* released after `value` is written */
    void *value;
} SharedEntry;

typedef struct SharedTable {
    uint32_t mask;
    uint32_t count;
    SharedEntry entries[];
} SharedTable;

typedef struct SharedMap {
    _Atomic(SharedTable *) table;
} SharedMap;

static inline void *shared_map_get(const SharedMap *map, uintptr_t key)
{
    const SharedTable *table = atomic_load_explicit(&map->table, memory_order_acquire);
    if (!table)
        return NULL;
    HASH_TABLE_PROBE (i, hash_word(key), table->mask) {
        const SharedEntry *entry = &table->entries[i];
        uintptr_t found = atomic_load_explicit(&entry->key, memory_order_acquire);
        if (found == key)
            return entry->value;
        if (!found)
            return NULL;
    }
}

/* Returns what `key` now maps to: the first value that was added for it wins. Any thread may call. */
void *shared_map_add(SharedMap *map, Metaspace *space, uintptr_t key, void *value);

/* `entry` points at each entry in turn, but perhaps not at those that are added meanwhile. */
#define SHARED_MAP_EACH(entry, map)                                                                     \
    for (SharedTable *each_table = (map).table; each_table; each_table = NULL)                          \
        for (SharedEntry *entry = each_table->entries; entry <= each_table->entries + each_table->mask; \
             entry++)                                                                                   \
            if (entry->key)
