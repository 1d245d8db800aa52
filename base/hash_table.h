/* base/hash_table.h: the rules of the VM's open-addressed hash tables. For a ready-made map, see map.h.
 *
 * A table is an array of entries whose length, its capacity, is a power of two; its mask is one less. Its
 * owner chooses what an entry holds, where the array lives and how threads share it. Nothing here allocates
 * or locks, and the owner makes each store that a reader could see, with the memory order that it needs.
 *
 * (1) A search starts at the key's home, entries[hash & mask], and goes on to each next entry, wrapping at
 *     the end (linear probing).
 * (2) No free entry lies between an entry's home and the entry, so a search stops at the first free one.
 * (3) At least one entry is free, so every search stops.
 */
#pragma once
#include "base/basics.h"

#include <string.h>

/* How many quarters of a table may be used. A search for an absent key looks at 2.5 entries on average in a
 * table that is half full, and at 8.5 in one that is three quarters full. */
typedef enum HashLoad { HASH_LOAD_HALF = 2, HASH_LOAD_THREE_QUARTERS = 3 } HashLoad;

/* Whether the table must grow before it takes one more entry. True of a capacity below 4. */
static inline bool hash_table_is_full(size_t count, size_t capacity, HashLoad load)
{
    return count >= capacity / 4 * load;
}

/* The capacity that follows `capacity`, which is 0 if there is no table yet. `least` is a power of two. */
static inline size_t hash_table_grown_capacity(size_t capacity, size_t least)
{
    return MAX(2 * capacity, least);
}

/* The least capacity of which `count` entries take less than half. */
static inline size_t hash_table_capacity_for(size_t count)
{
    return (size_t)2 << (63 - __builtin_clzll(2 * count + 1));
}

/* `index` is in turn that of each entry which a search for `hash` looks at. The loop has no end of its own:
 * the body leaves it at a match or at a free entry. `mask` is evaluated at each step. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is a name
#define HASH_TABLE_PROBE(index, hash, mask) \
    for (size_t index = (hash) & (mask);; index = (index + 1) & (mask))

/* What the functions below need to know of an entry. Pass a constant, and its functions are inlined. */
typedef struct HashEntryType {
    size_t size;
    bool (*is_used)(const void *entry);
    uint32_t (*hash)(const void *entry); /* of a used entry */
} HashEntryType;

/* The index at which to add a key that the table lacks. */
ALWAYS_INLINE size_t hash_table_free_index(HashEntryType type, const void *entries, size_t mask, size_t hash)
{
    HASH_TABLE_PROBE (i, hash, mask)
        if (!type.is_used((const char *)entries + i * type.size))
            return i;
}

/* Copies the used entries of `old` into a table with room for them, which no other thread can see yet. */
ALWAYS_INLINE void hash_table_rehash(HashEntryType type, void *entries, size_t mask, const void *old,
                                     size_t old_capacity)
{
    for (size_t i = 0; i < old_capacity; i++) {
        const char *entry = (const char *)old + i * type.size;
        if (type.is_used(entry)) {
            size_t index = hash_table_free_index(type, entries, mask, type.hash(entry));
            memcpy((char *)entries + index * type.size, entry, type.size);
        }
    }
}

/* Removes the entry at `hole` by backward shift. Just to free it would break (2) for each later entry whose
 * search passes it. So the first such entry moves into the hole and leaves a new hole, and so on up to a free
 * entry. `copy` makes each move. Returns the index of the last hole, which the caller must mark free. */
ALWAYS_INLINE size_t hash_table_shift_back(HashEntryType type, void *entries, size_t mask, size_t hole,
                                           void (*copy)(void *to, const void *from))
{
    HASH_TABLE_PROBE (i, hole + 1, mask) {
        const char *entry = (const char *)entries + i * type.size;
        if (!type.is_used(entry))
            return hole;
        size_t steps_from_home = (i - type.hash(entry)) & mask;
        size_t steps_from_hole = (i - hole) & mask;
        if (steps_from_home >= steps_from_hole) {
            copy((char *)entries + hole * type.size, entry);
            hole = i;
        }
    }
}
