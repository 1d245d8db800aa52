/* base/map.h: a hash map from non-zero words (pointers, ids) to pointers.
 *
 * Not thread-safe. {0} is an empty map on the C heap, and {.arena = a} one that grows in an arena.
 * To list a map, take the entries below `capacity` whose key is not zero.
 */
#pragma once
#include "base/arena.h"

typedef struct MapEntry {
    uintptr_t key;
    void *value;
} MapEntry;

typedef struct Map {
    MapEntry *entries;
    uint32_t count;
    uint32_t capacity;
    Arena *arena;
} Map;

/* NULL if `key` is absent. */
void *map_get(const Map *map, uintptr_t key);
void map_put(Map *map, uintptr_t key, void *value);
void map_remove(Map *map, uintptr_t key);
void map_release(Map *map);

/* Fibonacci hashing: the high half of the product depends on every bit of the word. */
static inline uint32_t hash_word(uint64_t word)
{
    return (uint32_t)(word * 0x9e3779b97f4a7c15U >> 32);
}

/* Takes one more word into the hash of several. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

/* A key for two numbers. It is not zero, since `low` is below UINT32_MAX. */
static inline uintptr_t map_key_of_pair(uint32_t high, uint32_t low)
{
    return (uintptr_t)high << 32 | (low + 1);
}
