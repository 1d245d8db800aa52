/* The table is split by hash into shards, each with its own lock, and probes linearly.
 *
 * (1) A count rises from, and falls to, zero only under the shard's lock, so a lookup never revives a
 *     symbol that is being freed.
 * (2) PERMANENT is never cleared, and the rest of such a count means nothing.
 */
#include "classfile/symbol.h"
#include "base/arena.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum : uint32_t { PERMANENT = 1U << 31, SHARD_BITS = 3, FIRST_CAPACITY = 1024 };

typedef struct Shard {
    alignas(64) pthread_mutex_t lock;
    uint32_t count, capacity;
    uint32_t *hashes; /* 0: free. Kept apart, so that probing and growing touch no symbol */
    Symbol **symbols;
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

/* The last word overlaps the one before, so that no length needs a loop over bytes. Never 0. */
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
    uint32_t hash = (uint32_t)(state ^ state >> 32);
    return hash ? hash : 1;
}

static Shard *shard_of(uint32_t hash)
{
    return &shards[hash >> (32 - SHARD_BITS)];
}

static void grow(Shard *shard)
{
    uint32_t capacity = shard->capacity ? 2 * shard->capacity : FIRST_CAPACITY;
    uint32_t *hashes = allocate_zeroed(capacity, sizeof *hashes);
    Symbol **symbols = allocate_zeroed(capacity, sizeof(Symbol *));
    for (uint32_t old = 0; old < shard->capacity; old++) {
        if (!shard->hashes[old])
            continue;
        uint32_t index = shard->hashes[old] & (capacity - 1);
        while (hashes[index])
            index = (index + 1) & (capacity - 1);
        hashes[index] = shard->hashes[old];
        symbols[index] = shard->symbols[old];
    }
    free(shard->hashes);
    free(shard->symbols);
    shard->hashes = hashes;
    shard->symbols = symbols;
    shard->capacity = capacity;
}

/* The place that holds the text, or the free one where it belongs. */
static uint32_t probe(const Shard *shard, uint32_t hash, const char *text, size_t length)
{
    uint32_t mask = shard->capacity - 1;
    uint32_t index = hash & mask;
    for (; shard->hashes[index]; index = (index + 1) & mask) {
        if (shard->hashes[index] != hash)
            continue;
        const Symbol *symbol = shard->symbols[index];
        if (symbol->length == length && memcmp(symbol->text, text, length) == 0)
            break;
    }
    return index;
}

static Symbol *create(Shard *shard, uint32_t hash, const char *text, size_t length, bool is_permanent)
{
    size_t size = sizeof(Symbol) + length + 1;
    Symbol *symbol = is_permanent ? arena_alloc(&shard->permanent, size) : allocate_zeroed(1, size);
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

static const Symbol *intern(const char *text, size_t length, bool is_permanent)
{
    uint32_t hash = hash_text(text, length);
    Shard *shard = shard_of(hash);
    pthread_mutex_lock(&shard->lock);
    if (UNLIKELY(shard->count >= shard->capacity / 4 * 3))
        grow(shard);
    uint32_t index = probe(shard, hash, text, length);
    if (!shard->hashes[index]) {
        shard->hashes[index] = hash;
        shard->symbols[index] = create(shard, hash, text, length, is_permanent);
        shard->count++;
    } else if (!is_permanent) {
        symbol_retain(shard->symbols[index]);
    } else if (is_counted(shard->symbols[index])) {
        shard->symbols[index]->references |= PERMANENT;
    }
    const Symbol *symbol = shard->symbols[index];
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

/* Later entries of the run move back over the hole, so that no probe stops short of them. */
static void remove_from(Shard *shard, const Symbol *symbol)
{
    uint32_t mask = shard->capacity - 1;
    uint32_t hole = probe(shard, symbol->hash, symbol->text, symbol->length);
    for (uint32_t i = (hole + 1) & mask; shard->hashes[i]; i = (i + 1) & mask) {
        if (((i - shard->hashes[i]) & mask) >= ((i - hole) & mask)) {
            shard->hashes[hole] = shard->hashes[i];
            shard->symbols[hole] = shard->symbols[i];
            hole = i;
        }
    }
    shard->hashes[hole] = 0;
    shard->count--;
}

void symbol_release(const Symbol *released)
{
    Symbol *symbol = (Symbol *)released;
    uint32_t count = symbol->references;
    while (count > 1)
        if (count >= PERMANENT || atomic_compare_exchange_weak(&symbol->references, &count, count - 1))
            return;
    ASSERT(count == 1);
    Shard *shard = shard_of(symbol->hash);
    pthread_mutex_lock(&shard->lock);
    if (is_counted(symbol) && --symbol->references == 0) {
        remove_from(shard, symbol);
        free(symbol);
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
