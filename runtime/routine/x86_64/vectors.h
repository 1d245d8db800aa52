/* runtime/routine/x86_64/vectors.h: searching, converting, hashing and filling the elements of arrays, with
 * AVX2.
 *
 * Most strings are short, so a short run takes no loop. What is read must lie in an array: its header lets a
 * load start up to 16 bytes early, and none ends late.
 */
#pragma once
#include "base/basics.h"

#include <immintrin.h>
#include <string.h>

#define VECTOR_CODE __attribute__((target("avx2,bmi,bmi2")))
#define VECTOR_INLINE VECTOR_CODE static inline __attribute__((always_inline))

enum { HALF_VECTOR = 16, WHOLE_VECTOR = 32 };

static inline bool has_vectors(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

typedef enum Sought : uint8_t {
    DIFFERENCE,    /* a byte of `one` that is not that of `other` */
    BYTE_KEYS,     /* `key` in `one` where `other` has `other_key` */
    CHAR_KEYS,     /* the same of chars */
    NEGATIVE_BYTE, /* in `one` */
    KEY_BITS,      /* a char of `one` with any bit of `key` */
} Sought;

/* Two runs of bytes that are read in step. They may be the same. */
typedef struct Search {
    Sought sought;
    const void *one, *other;
    uint16_t key, other_key;
} Search;

/* A bit for each byte of what is sought. */
VECTOR_INLINE uint32_t matches(Search search, __m256i one, __m256i other)
{
    __m256i key = _mm256_set1_epi16((short)search.key),
            other_key = _mm256_set1_epi16((short)search.other_key);
    switch (search.sought) {
    case DIFFERENCE: return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(one, other));
    case BYTE_KEYS:
        return (uint32_t)_mm256_movemask_epi8(
            _mm256_cmpeq_epi8(one, _mm256_set1_epi8((char)search.key)) &
            _mm256_cmpeq_epi8(other, _mm256_set1_epi8((char)search.other_key)));
    case CHAR_KEYS:
        return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi16(one, key) &
                                              _mm256_cmpeq_epi16(other, other_key));
    case NEGATIVE_BYTE: return (uint32_t)_mm256_movemask_epi8(one);
    default: return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi16(one & key, _mm256_setzero_si256()));
    }
}

VECTOR_INLINE __m256i load_whole(const void *start, size_t offset)
{
    return _mm256_loadu_si256((const void *)((const char *)start + offset));
}

/* The half vector that ends at `end`. */
VECTOR_INLINE __m128i load_half(const void *start, size_t end)
{
    return _mm_loadu_si128((const void *)((const char *)start + end - HALF_VECTOR));
}

VECTOR_INLINE __m256i load_halves(const void *start, size_t low_end, size_t high_end)
{
    return _mm256_set_m128i(load_half(start, high_end), load_half(start, low_end));
}

/* The offset of the first match in `size` bytes, or `size`. */
VECTOR_INLINE size_t find_first(Search search, size_t size)
{
    if (LIKELY(size <= WHOLE_VECTOR)) {
        size_t low_end = MIN(size, (size_t)HALF_VECTOR);
        uint64_t found =
            matches(search, load_halves(search.one, low_end, size), load_halves(search.other, low_end, size));
        found = (found & UINT16_MAX) << low_end | (found >> HALF_VECTOR | 1 << HALF_VECTOR) << size;
        return _tzcnt_u64(found >> HALF_VECTOR);
    }
    size_t last = size - WHOLE_VECTOR;
    for (size_t at = 0; at < last; at += WHOLE_VECTOR) {
        uint32_t found = matches(search, load_whole(search.one, at), load_whole(search.other, at));
        if (found)
            return at + _tzcnt_u32(found);
    }
    return last + _tzcnt_u32(matches(search, load_whole(search.one, last), load_whole(search.other, last)));
}

#define LANES(Type, count) Type __attribute__((ext_vector_type(count)))

/* Converts all `count` elements and returns, if they are at least `width`. The last step overlaps the others.
 */
#define CONVERT_BY(width, To, to, From, from, count)                               \
    if ((count) >= (width)) {                                                      \
        _Pragma("nounroll") for (size_t next = 0; next < (count); next += (width)) \
        {                                                                          \
            size_t at = MIN(next, (count) - (width));                              \
            LANES(From, width) read;                                               \
            memcpy(&read, (from) + at, sizeof read);                               \
            auto converted = __builtin_convertvector(read, LANES(To, width));      \
            memcpy((to) + at, &converted, sizeof converted);                       \
        }                                                                          \
        return count;                                                              \
    }

#define DEFINE_CONVERSION(name, To, From)                              \
    VECTOR_INLINE size_t name(To to[], const From *from, size_t count) \
    {                                                                  \
        CONVERT_BY(32, To, to, From, from, count)                      \
        CONVERT_BY(8, To, to, From, from, count)                       \
        CONVERT_BY(4, To, to, From, from, count)                       \
        CONVERT_BY(1, To, to, From, from, count)                       \
        return 0;                                                      \
    }

/* Both return `count`. */
DEFINE_CONVERSION(widen, uint16_t, uint8_t)
DEFINE_CONVERSION(narrow, uint8_t, uint16_t)

enum { HASH_LANES = 16 };

typedef LANES(uint32_t, HASH_LANES) HashLanes;

static const HashLanes powers_of_31 = {0xe191dddf, 0x59db6a41, 0xe1ddc99f, 0xee830681, 0x7b1a55f, 0x94e4b2c1,
                                       0xf449711f, 0x94446f01, 0x67e12cdf, 0x34e63b41, 0x1b4d89f, 0xe1781,
                                       0x745f,     0x3c1,      0x1f,       0x1};

#define LOAD_LANES(Type, start)                    \
    ({                                             \
        LANES(Type, HASH_LANES) lanes;             \
        memcpy(&lanes, start, sizeof lanes);       \
        __builtin_convertvector(lanes, HashLanes); \
    })

/* Gives 31 * hash + element, for each in turn. Lane i sums the elements that are 15 - i from the end,
 * modulo 16. The odd elements come first: bytes by one load, and wider ones, which a header would not cover,
 * singly. */
#define DEFINE_HASH(name, Type)                                                                              \
    VECTOR_INLINE int32_t name(uint32_t hash, const Type *elements, size_t count)                            \
    {                                                                                                        \
        const HashLanes from_end = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};                   \
        uint32_t odd = count % HASH_LANES;                                                                   \
        HashLanes sums = 0;                                                                                  \
        if (sizeof(Type) == 1) {                                                                             \
            sums = (LOAD_LANES(Type, elements + odd - HASH_LANES) & (HashLanes)(from_end < odd)) |           \
                   (hash & (HashLanes)(from_end == odd));                                                    \
        } else {                                                                                             \
            _Pragma("nounroll") for (uint32_t i = 0; i < odd; i++) hash = 31 * hash + (uint32_t)elements[i]; \
            if (odd == count)                                                                                \
                return (int32_t)hash;                                                                        \
            sums[HASH_LANES - 1] = hash;                                                                     \
        }                                                                                                    \
        _Pragma("nounroll") for (size_t at = odd; at < count; at += HASH_LANES) sums =                       \
            sums * (31 * powers_of_31[0]) + LOAD_LANES(Type, elements + at);                                 \
        return (int32_t)__builtin_reduce_add(sums * powers_of_31);                                           \
    }

DEFINE_HASH(hash_latin1, uint8_t)
DEFINE_HASH(hash_bytes, int8_t)
DEFINE_HASH(hash_chars, uint16_t)
DEFINE_HASH(hash_ints, uint32_t)

/* Repeats `pattern` over `size` bytes, which are a whole number of its periods. Returns 0. */
VECTOR_INLINE int fill_with(uint8_t *start, size_t size, uint64_t pattern)
{
    __m256i vector = _mm256_set1_epi64x((int64_t)pattern);
#pragma unroll
    for (size_t width = WHOLE_VECTOR; width > 0; width /= 2) {
        if (size < width)
            continue;
        memcpy(start, &vector, width);
        if (width == WHOLE_VECTOR)
            for (size_t at = width - (uintptr_t)start % width; at < size - width; at += width)
                memcpy(start + at, &vector, width);
        memcpy(start + size - width, &vector, width);
        break;
    }
    return 0;
}
