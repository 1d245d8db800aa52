#include "runtime/model/shared_map.h"
#include "runtime/model/metaspace.h"

enum { FIRST_CAPACITY = 8 };

static bool entry_is_used(const void *entry)
{
    return ((const SharedEntry *)entry)->key != 0;
}

static uint32_t entry_hash(const void *entry)
{
    return hash_word(((const SharedEntry *)entry)->key);
}

static const HashEntryType entry_type = {sizeof(SharedEntry), entry_is_used, entry_hash};

static void insert(SharedTable *table, uintptr_t key, void *value)
{
    SharedEntry *entry =
        &table->entries[hash_table_free_index(entry_type, table->entries, table->mask, hash_word(key))];
    entry->value = value;
    atomic_store_explicit(&entry->key, key, memory_order_release);
    table->count++;
}

static SharedTable *grown(Arena *arena, const SharedTable *old)
{
    size_t capacity = hash_table_grown_capacity(old ? old->mask + 1 : 0, FIRST_CAPACITY);
    SharedTable *table = arena_alloc(arena, sizeof *table + capacity * sizeof(SharedEntry));
    table->mask = (uint32_t)capacity - 1;
    if (old) {
        table->count = old->count;
        hash_table_rehash(entry_type, table->entries, table->mask, old->entries, old->mask + 1);
    }
    return table;
}

void *shared_map_add(SharedMap *map, Metaspace *space, uintptr_t key, void *value)
{
    ASSERT(key && value);
    Arena *arena = metaspace_open(space);
    void *first = shared_map_get(map, key);
    if (!first) {
        SharedTable *table = map->table;
        if (!table || hash_table_is_full(table->count, table->mask + 1, HASH_LOAD_THREE_QUARTERS))
            table = grown(arena, table);
        insert(table, key, value);
        atomic_store_explicit(&map->table, table, memory_order_release);
    }
    metaspace_close(space);
    return first ? first : value;
}
