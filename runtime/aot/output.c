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

/* A service that generates classes for ever, and trains, must not grow for ever. */
enum : size_t { MOST_BYTES = 256 * MB };

static struct {
    pthread_mutex_t lock;
    Map sections[AOT_SECTION_COUNT]; /* from a key's hash to a NewEntry */
    size_t size;                     /* of all the entries */
} output = {.lock = PTHREAD_MUTEX_INITIALIZER};

#define EACH_NEW_ENTRY(entry, section)                                   \
    for (const MapEntry *slot = output.sections[section].entries,        \
                        *end = slot + output.sections[section].capacity; \
         slot != end; slot++)                                            \
        for (const NewEntry *entry = slot->key ? slot->value : NULL; entry; entry = entry->next)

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
    if (!entry && output.size < MOST_BYTES) {
        entry = c_heap_allocate(1, sizeof *entry);
        *entry = (NewEntry){.key = key, .next = map_get(&output.sections[section], hash_of(key))};
        map_put(&output.sections[section], hash_of(key), entry);
        output.size += sizeof *entry;
        if (output.size + size >= MOST_BYTES)
            log_line(LOG_AOT, LOG_INFO, "The cache is full, and takes no more entries");
    }
    free(entry ? entry->bytes : bytes);
    if (entry) {
        output.size = output.size - entry->size + size;
        entry->bytes = bytes;
        entry->size = size;
    }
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

/* `entries` are the old ones. The caller has the lock. */
static void merge(AotSection section, Arena *arena, AotEntries *entries)
{
    uint32_t kept = 0;
    VECTOR_EACH (old, *entries)
        if (!find(section, old->key))
            entries->at[kept++] = *old;
    entries->count = kept;
    EACH_NEW_ENTRY (entry, section)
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

/* Machine code is left out, since what is compiled differs a little in every run. */
bool aot_output_has_much_news(void)
{
    /* Programs that give their generated classes random names always have some. Chosen, not measured. */
    enum { OLD_ENTRIES_PER_NEW = 50 };
    bool has_much = false;
    for (AotSection section = 0; section < AOT_SECTION_COUNT; section++) {
        if (aot_section_info[section].traits & AOT_NATIVE)
            continue;
        size_t old_count = aot_entry_count(section), new_count = 0;
        pthread_mutex_lock(&output.lock);
        EACH_NEW_ENTRY (entry, section)
            new_count += entry->bytes && !aot_contains(section, entry->key);
        pthread_mutex_unlock(&output.lock);
        has_much |= new_count * OLD_ENTRIES_PER_NEW > old_count;
    }
    return has_much;
}
