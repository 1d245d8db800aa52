/* base/bitset.h: fixed-size sets of small numbers. Two sets in one operation have the same size. */
#pragma once
#include "base/arena.h"

#include <string.h>

typedef struct Bitset {
    uint64_t *words;
    uint32_t word_count;
} Bitset;

static inline Bitset bitset_new(Arena *arena, uint32_t size)
{
    uint32_t word_count = (size + 63) / 64;
    return (Bitset){ARENA_ARRAY(arena, uint64_t, word_count), word_count};
}

static inline bool bitset_has(Bitset set, uint32_t member)
{
    return set.words[member / 64] >> member % 64 & 1;
}

static inline void bitset_add(Bitset set, uint32_t member)
{
    set.words[member / 64] |= (uint64_t)1 << member % 64;
}

static inline void bitset_remove(Bitset set, uint32_t member)
{
    set.words[member / 64] &= ~((uint64_t)1 << member % 64);
}

static inline void bitset_clear(Bitset set)
{
    memset(set.words, 0, set.word_count * sizeof *set.words);
}

static inline void bitset_assign(Bitset set, Bitset source)
{
    memcpy(set.words, source.words, set.word_count * sizeof *set.words);
}

/* Adds every member of `source`, and says whether `set` grew. */
static inline bool bitset_merge(Bitset set, Bitset source)
{
    uint64_t added = 0;
    for (uint32_t i = 0; i < set.word_count; i++) {
        added |= source.words[i] & ~set.words[i];
        set.words[i] |= source.words[i];
    }
    return added != 0;
}

#define BITSET_END UINT32_MAX

/* The least member that is `from` or more, or BITSET_END. */
static inline uint32_t bitset_next(Bitset set, uint32_t from)
{
    uint64_t wanted = ~(uint64_t)0 << from % 64;
    for (uint32_t i = from / 64; i < set.word_count; i++, wanted = ~(uint64_t)0)
        if (set.words[i] & wanted)
            return i * 64 + (uint32_t)__builtin_ctzll(set.words[i] & wanted);
    return BITSET_END;
}

#define BITSET_EACH(member, set) \
    for (uint32_t member = bitset_next(set, 0); member != BITSET_END; member = bitset_next(set, member + 1))
