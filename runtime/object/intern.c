/* The table of interned strings. Its entries are weak handles, so the collector need not know of it: an entry
 * whose string has died stays, cleared, until the table is next rebuilt. */
#include "base/c_heap.h"
#include "base/hash_table.h"
#include "base/map.h"
#include "runtime/model/known.h"
#include "runtime/object/java_string.h"

#include <string.h>

enum { LEAST_CAPACITY = 2048 };

typedef struct InternEntry {
    Handle string; /* NULL_HANDLE if the entry is empty */
    uint32_t hash;
} InternEntry;

static bool entry_is_used(const void *entry)
{
    return ((const InternEntry *)entry)->string.root != NULL;
}

static uint32_t entry_hash(const void *entry)
{
    return ((const InternEntry *)entry)->hash;
}

static const HashEntryType entry_type = {sizeof(InternEntry), entry_is_used, entry_hash};

/* No safepoint passes under the lock. */
static struct {
    pthread_mutex_t lock;
    InternEntry *entries;
    size_t capacity;
    size_t count;
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Not String.hashCode, whose collisions are easy to come by, and which takes a step for each character. */
static uint32_t hash_text(const Object *string)
{
    const Object *value = KNOWN_REF(string, String_value);
    const uint8_t *bytes = ARRAY_ELEMENTS(uint8_t, value);
    size_t size = (size_t)array_length(value);
    uint64_t hash = size;
    size_t done = 0;
    for (uint64_t word; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        hash = (hash ^ word) * 0xff51afd7ed558ccdU;
        hash ^= hash >> 32;
    }
    uint64_t rest = 0;
    for (; done < size; done++)
        rest = rest << 8 | bytes[done];
    hash = (hash ^ rest) * 0xff51afd7ed558ccdU;
    return hash_word(hash ^ hash >> 32);
}

static bool have_same_text(const Object *one, const Object *other)
{
    const Object *a = KNOWN_REF(one, String_value);
    const Object *b = KNOWN_REF(other, String_value);
    return KNOWN_FIELD(uint8_t, one, String_coder) == KNOWN_FIELD(uint8_t, other, String_coder) &&
           array_length(a) == array_length(b) &&
           memcmp(ARRAY_ELEMENTS(char, a), ARRAY_ELEMENTS(char, b), (size_t)array_length(a)) == 0;
}

/* The entry with `string`'s text, or else the empty one where it belongs. */
static InternEntry *probe(uint32_t hash, const Object *string)
{
    HASH_TABLE_PROBE (i, hash, table.capacity - 1) {
        InternEntry *entry = &table.entries[i];
        if (!entry->string.root)
            return entry;
        if (entry->hash == hash && *entry->string.root && have_same_text(*entry->string.root, string))
            return entry;
    }
}

/* Drops the entries of dead strings, and sizes the table for the rest. */
static void rebuild(void)
{
    InternEntry *old = table.entries;
    size_t old_capacity = table.capacity;
    table.count = 0;
    for (size_t i = 0; i < old_capacity; i++) {
        if (handle_get(old[i].string)) {
            table.count++;
        } else if (old[i].string.root) {
            handle_free_weak(old[i].string);
            old[i] = (InternEntry){0};
        }
    }
    table.capacity = MAX(hash_table_capacity_for(table.count), (size_t)LEAST_CAPACITY);
    table.entries = c_heap_allocate(table.capacity, sizeof(InternEntry));
    hash_table_rehash(entry_type, table.entries, table.capacity - 1, old, old_capacity);
    free(old);
}

static Object *intern(Thread *thread, Object *string)
{
    uint32_t hash = hash_text(string);
    pthread_mutex_lock(&table.lock);
    if (hash_table_is_full(table.count, table.capacity, HASH_LOAD_THREE_QUARTERS))
        rebuild();
    InternEntry *entry = probe(hash, string);
    if (!entry->string.root) {
        *entry = (InternEntry){handle_new_weak(string), hash};
        table.count++;
    }
    Object *interned = handle_get(entry->string);
    pthread_mutex_unlock(&table.lock);
    return barrier_keep_alive(&thread->mutator, interned);
}

Object *java_string_intern(Thread *thread, Handle string)
{
    return handle_get(string) ? intern(thread, handle_get(string)) : NULL;
}

Object *java_string_intern_symbol(Thread *thread, const Symbol *symbol)
{
    Object *string = java_string_from_utf8(thread, symbol->text);
    return string ? intern(thread, string) : NULL;
}
