/* The table is split by hash into shards, each a table of base/hash_table.h with its own lock.
 *
 * (1) A count rises from, and falls to, zero only under the shard's lock, so a lookup never revives a
 *     symbol that is being freed.
 * (2) PERMANENT is never cleared, and the rest of such a count means nothing.
 * (3) A permanent symbol may be found without the lock. Such a search follows only entries that are marked
 *     permanent, and may miss. An outgrown table stays, for the searches that are still in it.
 */
#include "classfile/symbol.h"
#include "base/arena.h"
#include "base/c_heap.h"
#include "base/hash_table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum : uint32_t { PERMANENT = 1U << 31, SHARD_BITS = 3 };

/* Booting the library puts about 1,100 symbols in each shard, and should not have to rehash them. */
enum : uint32_t { FIRST_CAPACITY = 2048 };

/* An entry of a table, or 0 for a free place. The bits of the hash spare a probe from touching most other
 * symbols.
 *
 *   | some bits of the hash:16 | the symbol's address:47 | is it permanent:1 |
 */
typedef uint64_t Entry;
enum : uint64_t { ENTRY_PERMANENT = 1, TAG_SHIFT = 48 };

typedef struct Table {
    uint32_t mask;
    _Atomic Entry entries[];
} Table;

typedef struct Shard {
    alignas(64) _Atomic(Table *) table;
    pthread_mutex_t lock;
    uint32_t count;
    Arena permanent;
} Shard;

static Shard shards[1 << SHARD_BITS];

static uint64_t mix(uint64_t state, uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)(state ^ word) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t load_bytes(const char *text, size_t count)
{
    uint64_t word = 0;
    memcpy(&word, text, count);
    return word;
}

/* The last word overlaps the one before, so that no length needs a loop over bytes. */
static uint32_t hash_text(const char *text, size_t length)
{
    uint64_t state = 0x243f6a8885a308d3U * (length + 1);
    if (length >= 8) {
        for (size_t i = 0; i + 8 < length; i += 8)
            state = mix(state, load_bytes(text + i, 8));
        state = mix(state, load_bytes(text + length - 8, 8));
    } else if (length >= 4) {
        state = mix(state, load_bytes(text, 4) << 32 | load_bytes(text + length - 4, 4));
    } else if (length > 0) {
        state = mix(state, load_bytes(text, 1) << 16 | load_bytes(text + length / 2, 1) << 8 |
                               load_bytes(text + length - 1, 1));
    }
    return (uint32_t)(state ^ state >> 32);
}

static Shard *shard_of(uint32_t hash)
{
    return &shards[hash >> (32 - SHARD_BITS)];
}

static Entry tag_of(uint32_t hash)
{
    return (Entry)(uint16_t)(hash >> (16 - SHARD_BITS)) << TAG_SHIFT;
}

static Symbol *symbol_of(Entry entry)
{
    return (Symbol *)(entry & (((Entry)1 << TAG_SHIFT) - 1 - ENTRY_PERMANENT));
}

static Entry entry_at(const Table *table, size_t index)
{
    return atomic_load_explicit(&table->entries[index], memory_order_acquire);
}

static void set_entry(Table *table, size_t index, Entry entry)
{
    atomic_store_explicit(&table->entries[index], entry, memory_order_release);
}

static bool entry_is_used(const void *entry)
{
    return *(const _Atomic Entry *)entry != 0;
}

static uint32_t entry_hash(const void *entry)
{
    return symbol_of(*(const _Atomic Entry *)entry)->hash;
}

static const HashEntryType entry_type = {sizeof(Entry), entry_is_used, entry_hash};

/* A search without the lock may be reading `to`. */
static void copy_entry(void *to, const void *from)
{
    atomic_store_explicit((_Atomic Entry *)to, *(const _Atomic Entry *)from, memory_order_release);
}

static Table *grow(Shard *shard)
{
    const Table *old = shard->table;
    size_t capacity = hash_table_grown_capacity(old ? old->mask + 1 : 0, FIRST_CAPACITY);
    Table *table = arena_alloc(&shard->permanent, sizeof *table + capacity * sizeof(Entry));
    table->mask = (uint32_t)capacity - 1;
    if (old)
        hash_table_rehash(entry_type, table->entries, table->mask, old->entries, old->mask + 1);
    atomic_store_explicit(&shard->table, table, memory_order_release);
    return table;
}

typedef struct SymbolLookup {
    size_t index;
    Entry entry;
} SymbolLookup;

/* The place that holds the text in an entry with all the bits of `required`, or else a free one. */
static inline SymbolLookup probe(const Table *table, uint32_t hash, const char *text, size_t length,
                                 Entry required)
{
    Entry compared = UINT64_MAX << TAG_SHIFT | required;
    HASH_TABLE_PROBE (index, hash, table->mask) {
        Entry entry = entry_at(table, index);
        if (!entry ||
            ((entry & compared) == (tag_of(hash) | required) && symbol_of(entry)->length == length &&
             memcmp(symbol_of(entry)->text, text, length) == 0))
            return (SymbolLookup){index, entry};
    }
}

static Symbol *create(Shard *shard, uint32_t hash, const char *text, size_t length, bool is_permanent)
{
    size_t size = sizeof(Symbol) + length + 1;
    Symbol *symbol = is_permanent ? arena_alloc(&shard->permanent, size) : c_heap_allocate(1, size);
    atomic_init(&symbol->references, is_permanent ? PERMANENT : 1);
    symbol->hash = hash;
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, text, length);
    return symbol;
}

static bool is_counted(const Symbol *symbol)
{
    return atomic_load_explicit(&symbol->references, memory_order_relaxed) < PERMANENT;
}

static const Symbol *intern_locked(Shard *shard, uint32_t hash, const char *text, size_t length,
                                   bool is_permanent)
{
    Table *table = shard->table;
    if (UNLIKELY(!table || hash_table_is_full(shard->count, table->mask + 1, HASH_LOAD_THREE_QUARTERS)))
        table = grow(shard);
    SymbolLookup found = probe(table, hash, text, length, 0);
    Symbol *symbol = symbol_of(found.entry);
    if (!symbol) {
        symbol = create(shard, hash, text, length, is_permanent);
        shard->count++;
    } else if (is_permanent) {
        symbol->references |= PERMANENT;
    } else {
        symbol_retain(symbol);
    }
    set_entry(table, found.index,
              tag_of(hash) | (uintptr_t)symbol | (is_counted(symbol) ? 0 : ENTRY_PERMANENT));
    return symbol;
}

static const Symbol *intern(const char *text, size_t length, bool is_permanent)
{
    uint32_t hash = hash_text(text, length);
    Shard *shard = shard_of(hash);
    const Table *table = atomic_load_explicit(&shard->table, memory_order_acquire);
    const Symbol *symbol = table ? symbol_of(probe(table, hash, text, length, ENTRY_PERMANENT).entry) : NULL;
    if (symbol)
        return symbol;
    pthread_mutex_lock(&shard->lock);
    symbol = intern_locked(shard, hash, text, length, is_permanent);
    pthread_mutex_unlock(&shard->lock);
    return symbol;
}

const Symbol *symbol_intern(const char *text, size_t length)
{
    return intern(text, length, false);
}

const Symbol *symbol_intern_permanent(const char *text, size_t length)
{
    return intern(text, length, true);
}

const Symbol *symbol_permanent(const char *text)
{
    return intern(text, strlen(text), true);
}

/* A count that overflows becomes PERMANENT. */
void symbol_retain(const Symbol *symbol)
{
    if (is_counted(symbol))
        atomic_fetch_add_explicit(&((Symbol *)symbol)->references, 1, memory_order_relaxed);
}

static void remove_from(Shard *shard, const Symbol *symbol)
{
    Table *table = shard->table;
    size_t index = probe(table, symbol->hash, symbol->text, symbol->length, 0).index;
    set_entry(table, hash_table_shift_back(entry_type, table->entries, table->mask, index, copy_entry), 0);
    shard->count--;
}

void symbol_release(const Symbol *symbol)
{
    _Atomic uint32_t *references = &((Symbol *)symbol)->references;
    uint32_t count = *references;
    while (count > 1)
        if (count >= PERMANENT || atomic_compare_exchange_weak(references, &count, count - 1))
            return;
    ASSERT(count == 1);
    Shard *shard = shard_of(symbol->hash);
    pthread_mutex_lock(&shard->lock);
    if (is_counted(symbol) && --*references == 0) {
        remove_from(shard, symbol);
        free((void *)symbol);
    }
    pthread_mutex_unlock(&shard->lock);
}

size_t symbol_count(void)
{
    size_t count = 0;
    for (Shard *shard = shards; shard < shards + COUNT_OF(shards); shard++) {
        pthread_mutex_lock(&shard->lock);
        count += shard->count;
        pthread_mutex_unlock(&shard->lock);
    }
    return count;
}
