#include "runtime/aot/output.h"

#include "base/c_heap.h"
#include "base/log.h"
#include "base/map.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/input.h"

#include <pthread.h>

typedef struct NewEntry {
    AotKey key;
    struct NewEntry *next; /* with the same hash */
    uint8_t *bytes;        /* NULL if it was dropped */
    uint32_t size;
} NewEntry;

typedef struct Fill {
    size_t entries, bytes;
} Fill;

static struct {
    pthread_mutex_t lock;
    Map sections[AOT_SECTION_COUNT]; /* from a key's hash to a NewEntry */
    Fill fills[AOT_SECTION_COUNT];
} output = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_full(Fill fill)
{
    return fill.entries >= AOT_SECTION_MOST_ENTRIES || fill.bytes >= AOT_SECTION_MOST_BYTES;
}

static uintptr_t hash_of(AotKey key)
{
    return hash_mix(hash_mix(key.words[0], key.words[1]), key.words[2] ^ key.words[3]) | 1;
}

static NewEntry *find(AotSection section, AotKey key)
{
    NewEntry *entry = map_get(&output.sections[section], hash_of(key));
    while (entry && !aot_key_equals(entry->key, key))
        entry = entry->next;
    return entry;
}

/* Takes over `bytes`. */
static void replace(AotSection section, AotKey key, uint8_t *bytes, uint32_t size)
{
    pthread_mutex_lock(&output.lock);
    NewEntry *entry = find(section, key);
    Fill *fill = &output.fills[section];
    bool had_room = !is_full(*fill);
    if (!entry && had_room) {
        entry = c_heap_allocate(1, sizeof *entry);
        *entry = (NewEntry){.key = key, .next = map_get(&output.sections[section], hash_of(key))};
        map_put(&output.sections[section], hash_of(key), entry);
        fill->entries++;
    }
    free(entry ? entry->bytes : bytes);
    if (entry) {
        fill->bytes = fill->bytes - entry->size + size;
        entry->bytes = bytes;
        entry->size = size;
    }
    if (had_room && is_full(*fill))
        log_line(LOG_AOT, LOG_INFO, "The cache has no room for more entries of %s",
                 aot_section_info[section].name);
    pthread_mutex_unlock(&output.lock);
}

void aot_put(AotSection section, AotKey key, const void *bytes, size_t size)
{
    uint8_t *copy = c_heap_resize(NULL, size + 1, 1);
    if (size)
        memcpy(copy, bytes, size);
    replace(section, key, copy, (uint32_t)size);
}

void aot_drop(AotSection section, AotKey key)
{
    replace(section, key, NULL, 0);
}

/* `entries` are the old ones, of which those that this run did not use are kept only while there is room. The
 * caller has the lock. */
static void merge(AotSection section, Arena *arena, AotEntries *entries)
{
    uint32_t kept = 0;
    Fill fill = output.fills[section];
    VECTOR_EACH (old, *entries) {
        if (find(section, old->key) || (old->idle_runs && is_full(fill)))
            continue;
        fill = (Fill){fill.entries + 1, fill.bytes + old->size};
        entries->at[kept++] = *old;
    }
    entries->count = kept;
    const Map *map = &output.sections[section];
    for (uint32_t i = 0; i < map->capacity; i++)
        for (NewEntry *entry = map->entries[i].key ? map->entries[i].value : NULL; entry; entry = entry->next)
            if (entry->bytes)
                ARENA_PUSH(arena, *entries, (AotEntry){entry->key, entry->bytes, entry->size, 0});
}

/* Running threads wait for the lock, so no file is read or written under it. */
AotWriter aot_output_encode(const AotOrigin *origin)
{
    SCRATCH_ARENA(arena);
    AotEntries sections[AOT_SECTION_COUNT] = {};
    for (AotSection i = 0; i < AOT_SECTION_COUNT; i++)
        aot_input_carry_over(i, &arena, &sections[i]);
    pthread_mutex_lock(&output.lock);
    for (AotSection i = 0; i < AOT_SECTION_COUNT; i++)
        merge(i, &arena, &sections[i]);
    AotWriter file = aot_file_encode(origin, sections);
    pthread_mutex_unlock(&output.lock);
    return file;
}
