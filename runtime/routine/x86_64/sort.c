/* A quicksort that partitions a vector at a time, and leaves short ranges to a bitonic network.
 *
 * No address depends on an element's value other than through a count, so a program that races on the array
 * cannot lead it out of bounds. An element's *key* is the integer that sorts as it does: a float's bits, with
 * all but the sign inverted if that is set.
 */
#include "base/copy.h"
#include "runtime/routine/kernels.h"
#include "runtime/routine/x86_64/vectors.h"

#define SORT_CODE __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define SORT_INLINE SORT_CODE ALWAYS_INLINE

/* A partition reads this many vectors for each choice of a side, and starts by reading as many from both. */
enum { STRIDE = 4 * WHOLE_VECTOR, SHORT_RANGE = 2 * STRIDE };

typedef LANES(int32_t, 8) Ints;
typedef LANES(int64_t, 4) Longs;

static const Ints lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

/* Keys. A vector of either size of them is held as Ints. */

SORT_INLINE int64_t greatest_key(SortKind kind)
{
    return kind.size == sizeof(int32_t) ? INT32_MAX : INT64_MAX;
}

SORT_INLINE int64_t key_at(SortKind kind, const char *element)
{
    int64_t bits = kind.size == sizeof(int32_t) ? *(const int32_t *)element : *(const int64_t *)element;
    return kind.is_float && bits < 0 ? bits ^ greatest_key(kind) : bits;
}

SORT_INLINE Ints broadcast(SortKind kind, int64_t key)
{
    return kind.size == sizeof(int32_t) ? (Ints)(int32_t)key : __builtin_bit_cast(Ints, (Longs)key);
}

SORT_INLINE Ints is_less(SortKind kind, Ints one, Ints other)
{
    return kind.size == sizeof(int32_t)
               ? one < other
               : __builtin_bit_cast(Ints, __builtin_bit_cast(Longs, one) < __builtin_bit_cast(Longs, other));
}

/* From elements to keys, and back. */
SORT_INLINE Ints convert(SortKind kind, Ints bits)
{
    return kind.is_float ? bits ^ (is_less(kind, bits, 0) & broadcast(kind, greatest_key(kind))) : bits;
}

SORT_INLINE Ints load(const char *from)
{
    return (Ints)load_whole(from, 0);
}

SORT_INLINE Ints permute(Ints vector, Ints lanes)
{
    return (Ints)_mm256_permutevar8x32_epi32((__m256i)vector, (__m256i)lanes);
}

/* Short ranges */

SORT_INLINE void order(SortKind kind, Ints *low, Ints *high)
{
    Ints swaps = is_less(kind, *high, *low), least = swaps ? *high : *low;
    *high = swaps ? *low : *high;
    *low = least;
}

/* Orders each key with the one whose byte offset differs from its own in the bits of `distance`. */
SORT_INLINE void order_pairs(SortKind kind, Ints *keys, size_t count, size_t distance)
{
    int32_t within = (int32_t)(distance % WHOLE_VECTOR / sizeof(int32_t));
#pragma unroll
    for (size_t i = 0; i < count; i++) {
        size_t partner = i ^ distance / WHOLE_VECTOR;
        if (partner < i)
            continue;
        Ints high = permute(keys[partner], lane_numbers ^ within);
        order(kind, &keys[i], &high);
        keys[partner] = partner == i ? ((lane_numbers ^ within) < lane_numbers ? high : keys[i])
                                     : permute(high, lane_numbers ^ within);
    }
}

/* Each round merges sorted runs in pairs: it orders the one with the mirror image of the other, and then
 * halves the distance. */
SORT_INLINE void sort_vectors(SortKind kind, Ints *keys, size_t count)
{
    enum { ROUNDS = 6 };
#pragma unroll
    for (size_t round = 1; round <= ROUNDS; round++) {
        size_t run = kind.size << round;
        if (run > count * WHOLE_VECTOR)
            continue;
        order_pairs(kind, keys, count, run - kind.size);
#pragma unroll
        for (size_t step = 2; step <= ROUNDS; step++)
            if (step <= round)
                order_pairs(kind, keys, count, run >> step);
    }
}

/* `size` bytes fit in `count` vectors, and the greatest key fills the rest. */
SORT_INLINE void sort_padded(SortKind kind, char *start, size_t size, size_t count)
{
    Ints keys[SHORT_RANGE / WHOLE_VECTOR], buffer[SHORT_RANGE / WHOLE_VECTOR];
#pragma unroll
    for (size_t i = 0; i < count; i++) {
        Ints is_within = lane_numbers < (int32_t)(size / sizeof(int32_t) - i * 8);
        Ints read = (Ints)_mm256_maskload_epi32((const int *)start + i * 8, (__m256i)is_within);
        keys[i] = is_within ? convert(kind, read) : broadcast(kind, greatest_key(kind));
    }
    sort_vectors(kind, keys, count);
#pragma unroll
    for (size_t i = 0; i < count; i++)
        buffer[i] = convert(kind, keys[i]);
    copy_elements(start, buffer, size);
}

SORT_INLINE void sort_short(SortKind kind, char *start, size_t size)
{
    if (size <= WHOLE_VECTOR)
        sort_padded(kind, start, size, 1);
    else if (size <= 2UL * WHOLE_VECTOR)
        sort_padded(kind, start, size, 2);
    else if (size <= 4UL * WHOLE_VECTOR)
        sort_padded(kind, start, size, 4);
    else
        sort_padded(kind, start, size, 8);
}

/* Partitioning */

/* For each mask of lanes, the permutation that brings those to the front: a lane's number in each nibble. */
#define COUNT_BELOW(mask, lane) __builtin_popcount((mask) & ((1 << (lane)) - 1))
#define PLACE(mask, lane) \
    ((mask) >> (lane) & 1 ? COUNT_BELOW(mask, lane) : COUNT_BELOW(mask, 8) + COUNT_BELOW(~(mask), lane))
#define NIBBLE(mask, lane) (uint32_t)(lane) << 4 * PLACE(mask, lane)
#define ROW(m) \
    (NIBBLE(m, 1) | NIBBLE(m, 2) | NIBBLE(m, 3) | NIBBLE(m, 4) | NIBBLE(m, 5) | NIBBLE(m, 6) | NIBBLE(m, 7))
#define ROWS_4(m) ROW(m), ROW((m) + 1), ROW((m) + 2), ROW((m) + 3)
#define ROWS_16(m) ROWS_4(m), ROWS_4((m) + 4), ROWS_4((m) + 8), ROWS_4((m) + 12)
#define ROWS_64(m) ROWS_16(m), ROWS_16((m) + 16), ROWS_16((m) + 32), ROWS_16((m) + 48)

static const uint32_t gatherings[256] = {ROWS_64(0), ROWS_64(64), ROWS_64(128), ROWS_64(192)};

/* What lies below `low` is less than the pivot, and what lies from `high` on is not. */
typedef struct Sides {
    char *low, *high;
} Sides;

/* Stores the whole vector at both ends, so each must have room for it. */
SORT_INLINE void distribute(SortKind kind, Sides *sides, Ints elements, Ints pivot)
{
    unsigned lesser = (unsigned)_mm256_movemask_ps((__m256)is_less(kind, convert(kind, elements), pivot));
    Ints gathered = permute(elements, (Ints)(int32_t)gatherings[lesser] >> 4 * lane_numbers);
    size_t size = (size_t)__builtin_popcount(lesser) * sizeof(int32_t);
    _mm256_storeu_si256((void *)sides->low, (__m256i)gathered);
    _mm256_storeu_si256((void *)(sides->high - WHOLE_VECTOR), (__m256i)gathered);
    sides->low += size;
    sides->high -= WHOLE_VECTOR - size;
}

/* Returns where the keys that are not less than `pivot` begin. Setting both ends aside makes room for two
 * strides, and each stride is then read from the side that has less of that room. */
SORT_INLINE char *partition(SortKind kind, char *start, char *end, int64_t pivot)
{
    alignas(WHOLE_VECTOR) char aside[3 * STRIDE];
    memcpy(aside, start, STRIDE);
    memcpy(aside + STRIDE, end - STRIDE, STRIDE);
    Sides sides = {start, end}, unread = {start + STRIDE, end - STRIDE};
    Ints pivots = broadcast(kind, pivot);
    while (unread.high - unread.low >= STRIDE) {
        bool reads_low = __builtin_unpredictable(unread.low - sides.low < STRIDE);
        const char *from = reads_low ? unread.low : unread.high - STRIDE;
        unread.low += (ptrdiff_t)reads_low * STRIDE;
        unread.high -= (ptrdiff_t)!reads_low * STRIDE;
        Ints read[STRIDE / WHOLE_VECTOR];
#pragma unroll
        for (size_t i = 0; i < COUNT_OF(read); i++)
            read[i] = load(from + i * WHOLE_VECTOR);
#pragma unroll
        for (size_t i = 0; i < COUNT_OF(read); i++)
            distribute(kind, &sides, read[i], pivots);
    }
    /* With the rest set aside too, all between the sides is room. It ends as a whole number of vectors. */
    size_t left = (size_t)(sides.high - sides.low);
    memcpy(aside + SHORT_RANGE, unread.low, STRIDE);
    for (; left % WHOLE_VECTOR; left -= kind.size) {
        const char *element = aside + left - kind.size;
        size_t lesser = (size_t)(key_at(kind, element) < pivot) * kind.size;
        memcpy(sides.low, element, kind.size);
        memcpy(sides.high - kind.size, element, kind.size);
        sides.low += lesser;
        sides.high -= kind.size - lesser;
    }
    for (size_t at = 0; at < left; at += WHOLE_VECTOR)
        distribute(kind, &sides, load(aside + at), pivots);
    return sides.low;
}

SORT_INLINE int64_t median(int64_t a, int64_t b, int64_t c)
{
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

/* Tukey's median of three medians. */
SORT_INLINE int64_t choose_pivot(SortKind kind, const char *start, size_t size)
{
    size_t gap = size / kind.size / 9 * kind.size;
    int64_t medians[3];
#pragma unroll
    for (size_t i = 0; i < 3; i++) {
        const char *first = start + i * gap;
        medians[i] =
            median(key_at(kind, first), key_at(kind, first + 3 * gap), key_at(kind, first + 6 * gap));
    }
    return median(medians[0], medians[1], medians[2]);
}

SORT_INLINE bool sort(SortKind kind, char *start, char *end)
{
    /* A range may be split twice as often as an even split would need. */
    struct Range {
        char *start, *end;
        int splits_left;
    } waiting[2 * 64], range = {start, end, 2 * (64 - __builtin_clzl((size_t)(end - start) | 1))};
    for (size_t count = 0;; range = waiting[--count]) {
        while (range.end - range.start > SHORT_RANGE) {
            if (range.splits_left-- == 0)
                return false;
            int64_t pivot = choose_pivot(kind, range.start, (size_t)(range.end - range.start));
            char *middle = partition(kind, range.start, range.end, pivot);
            if (middle > range.start) {
                waiting[count++] = (struct Range){middle, range.end, range.splits_left};
                range.end = middle;
            } else { /* the pivot is the least key, and all its copies are then in place */
                range.start = pivot == greatest_key(kind)
                                  ? range.end
                                  : partition(kind, range.start, range.end, pivot + 1);
            }
        }
        sort_short(kind, range.start, (size_t)(range.end - range.start));
        if (count == 0)
            return true;
    }
}

SORT_CODE bool kernel_sort(SortKind kind, void *elements, size_t count)
{
    char *start = elements, *end = start + count * kind.size;
    if (kind.size == sizeof(int32_t))
        return kind.is_float ? sort((SortKind){4, true}, start, end) : sort((SortKind){4, false}, start, end);
    return kind.is_float ? sort((SortKind){8, true}, start, end) : sort((SortKind){8, false}, start, end);
}
