#include "runtime/model/shared_map.h"
#include "runtime/model/metaspace.h"

enum { FIRST_CAPACITY = 8 };

static void insert(SharedTable *table, uintptr_t key, void *value)
{
    uint32_t i = hash_word(key);
    while (table->entries[i & table->mask].key)
        i++;
    SharedEntry *entry = &table->entries[i & table->mask];
    entry->value = value;
    atomic_store_explicit(&entry->key, key, memory_order_release);
    table->count++;
}

static SharedTable *grown(Arena *arena, const SharedTable *old)
{
    uint32_t capacity = old ? 2 * (old->mask + 1) : FIRST_CAPACITY;
    SharedTable *table = arena_alloc(arena, sizeof *table + capacity * sizeof(SharedEntry));
    table->mask = capacity - 1;
    for (uint32_t i = 0; old && i <= old->mask; i++)
        if (old->entries[i].key)
            insert(table, old->entries[i].key, old->entries[i].value);
    return table;
}

void *shared_map_add(SharedMap *map, Metaspace *space, uintptr_t key, void *value)
{
    ASSERT(key && value);
    Arena *arena = metaspace_open(space);
    void *first = shared_map_get(map, key);
    if (!first) {
        SharedTable *table = map->table;
        if (!table || table->count > table->mask / 4 * 3 + 2)
            table = grown(arena, table);
        insert(table, key, value);
        atomic_store_explicit(&map->table, table, memory_order_release);
    }
    metaspace_close(space);
    return first ? first : value;
}
