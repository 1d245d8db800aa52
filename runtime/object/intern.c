/* The interned strings, which are weak roots. They are divided by their hashes among shards, each with a
 * table and a lock of its own. Finding a string takes no lock, and no safepoint passes during a search or
 * under a lock.
 *
 * A table keeps its strings in the order of their arrival, and an index finds their places:
 *
 *   strings   | old or dead ... | any ... | unused |
 *                       old_count       count
 *
 * (1) A place is written once, and after that only moved by a pause or cleared. The index is only added to.
 * (2) So a young pause visits only the places from `old_count` on, and no pause looks at an index.
 * (3) A table that has been replaced may still be searched, until the next pause.
 */
#include "runtime/object/intern.h"

#include "base/c_heap.h"
#include "base/hash_table.h"
#include "base/map.h"
#include "gc/workers.h"
#include "runtime/model/known.h"
#include "runtime/object/java_string.h"

#include <string.h>

/* Twice as many shards as a large machine has processors. With ten million strings, a shard is rebuilt in
 * about a millisecond. */
enum { SHARD_BITS = 7, SHARD_COUNT = 1 << SHARD_BITS, LEAST_CAPACITY = 16, STRINGS_AHEAD = 8 };

typedef struct InternTable {
    size_t capacity; /* of the index */
    Object **strings;
    _Atomic uint64_t index[]; /* see make_entry; 0 if free */
} InternTable;

typedef struct InternShard {
    alignas(CACHE_LINE) _Atomic(InternTable *) table;
    pthread_mutex_t lock;
    uint32_t count, old_count, dead_count;
    uint64_t retired_at; /* a value of `pause_count` */
    VECTOR(InternTable *) retired;
} InternShard;

static InternShard shards[SHARD_COUNT] = {[0 ... SHARD_COUNT - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};
/* Whether old_count < count, side by side, so that a pause need not touch the other shards. */
static bool has_young[SHARD_COUNT];
static uint64_t pause_count;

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

static uint64_t make_entry(uint32_t hash, uint32_t place)
{
    return (uint64_t)hash << 32 | (place + 1);
}

static uint32_t entry_hash(uint64_t entry)
{
    return (uint32_t)(entry >> 32);
}

static uint32_t entry_place(uint64_t entry)
{
    return (uint32_t)entry - 1;
}

/* The string with `wanted`'s text, or NULL. */
static Object *find(Thread *thread, const InternTable *table, uint32_t hash, const Object *wanted)
{
    if (!table)
        return NULL;
    HASH_TABLE_PROBE (i, hash, table->capacity - 1) {
        uint64_t entry = atomic_load_explicit(&table->index[i], memory_order_acquire); /* pairs with append */
        if (!entry)
            return NULL;
        if (entry_hash(entry) != hash)
            continue;
        Object *string = __atomic_load_n(&table->strings[entry_place(entry)], __ATOMIC_RELAXED);
        if (barrier_keep_alive(&thread->mutator, string) && have_same_text(string, wanted))
            return string;
    }
}

static void add_to_index(InternTable *table, uint32_t hash, uint32_t place)
{
    HASH_TABLE_PROBE (i, hash, table->capacity - 1) {
        if (!atomic_load_explicit(&table->index[i], memory_order_relaxed)) {
            atomic_store_explicit(&table->index[i], make_entry(hash, place), memory_order_release);
            return;
        }
    }
}

static InternTable *new_table(size_t count)
{
    size_t capacity = MAX(hash_table_capacity_for(count), (size_t)LEAST_CAPACITY);
    size_t index_size = capacity * sizeof(uint64_t);
    size_t strings_size = capacity / 4 * HASH_LOAD_THREE_QUARTERS * sizeof(Object *);
    InternTable *table = c_heap_allocate(1, sizeof(InternTable) + index_size + strings_size);
    table->capacity = capacity;
    table->strings = (Object **)&table->index[capacity];
    return table;
}

/* Frees the tables that were replaced before the last pause. */
static void free_retired(InternShard *shard)
{
    if (shard->retired_at == pause_count)
        return;
    while (shard->retired.count)
        free(VECTOR_POP(shard->retired));
}

/* Replaces the table by one that is sized for its living strings, and has them in the same order. */
static void rebuild(InternShard *shard)
{
    InternTable *old = shard->table;
    InternTable *table = new_table(shard->count - shard->dead_count);
    uint32_t *new_places = c_heap_allocate(shard->count + 1, sizeof *new_places);
    uint32_t count = 0;
    for (uint32_t place = 0; place < shard->count; place++) {
        new_places[place] = count;
        if (old->strings[place])
            table->strings[count++] = old->strings[place];
    }
    new_places[shard->count] = count;
    for (size_t i = 0; old && i < old->capacity; i++) {
        uint64_t entry = old->index[i];
        if (entry && old->strings[entry_place(entry)])
            add_to_index(table, entry_hash(entry), new_places[entry_place(entry)]);
    }
    shard->old_count = new_places[shard->old_count];
    free(new_places);
    shard->count = count;
    shard->dead_count = 0;
    shard->table = table;
    if (old) {
        VECTOR_PUSH(shard->retired, old);
        shard->retired_at = pause_count;
    }
}

static bool is_mostly_dead(const InternShard *shard)
{
    return shard->dead_count > MAX(shard->count / 4 * 3, (uint32_t)LEAST_CAPACITY);
}

static void append(InternShard *shard, uint32_t hash, Object *string)
{
    free_retired(shard);
    if (!shard->table || hash_table_is_full(shard->count, shard->table->capacity, HASH_LOAD_THREE_QUARTERS))
        rebuild(shard);
    if (shard->old_count == shard->count)
        has_young[shard - shards] = true;
    shard->table->strings[shard->count] = string;
    add_to_index(shard->table, hash, shard->count++);
}

static Object *intern(Thread *thread, Object *string)
{
    uint32_t hash = hash_text(string);
    InternShard *shard = &shards[hash >> (32 - SHARD_BITS)];
    Object *interned = find(thread, shard->table, hash, string);
    if (interned)
        return interned;
    pthread_mutex_lock(&shard->lock);
    interned = find(thread, shard->table, hash, string);
    if (!interned)
        append(shard, hash, string);
    pthread_mutex_unlock(&shard->lock);
    return interned ? interned : string;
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

static void visit_shard(InternShard *shard, RootVisitor *visitor)
{
    Object **strings = shard->table->strings;
    for (uint32_t place = visitor->is_old ? shard->old_count : 0; place < shard->count; place++) {
        if (visitor->is_old && place + STRINGS_AHEAD < shard->count)
            __builtin_prefetch(strings[place + STRINGS_AHEAD]);
        shard->dead_count += !root_visit_weak(visitor, &strings[place]);
    }
    while (visitor->is_old && shard->old_count < shard->count &&
           (!strings[shard->old_count] || visitor->is_old(strings[shard->old_count])))
        shard->old_count++;
    has_young[shard - shards] = shard->old_count < shard->count;
}

static void visit_shards(RootVisitor *visitor)
{
    size_t grain = visitor->is_old ? 8 : 2; /* few strings are young */
    CLAIMED_ONCE ()
        pause_count++;
    EACH_CLAIMED (i, SHARD_COUNT, grain)
        if (visitor->is_old ? has_young[i] : shards[i].count > 0)
            visit_shard(&shards[i], visitor);
}

static size_t count_shards(void)
{
    pause_count++;
    return SHARD_COUNT;
}

static void clear_shard(size_t part)
{
    InternShard *shard = &shards[part];
    pthread_mutex_lock(&shard->lock);
    free_retired(shard);
    for (uint32_t place = 0; place < shard->count; place++)
        shard->dead_count += weak_table_clear_if_dead(&shard->table->strings[place]);
    if (is_mostly_dead(shard))
        rebuild(shard);
    pthread_mutex_unlock(&shard->lock);
}

const WeakTable intern_weak_table = {visit_shards, count_shards, clear_shard};
