/* MD5, SHA-1 and SHA-2. */
#include "runtime/model/intrinsic.h"
#include "runtime/model/known.h"
#include "runtime/routine/kernels.h"
#include "runtime/routine/support.h"

#include <endian.h>
#include <string.h>

/* The fractions of |sin(i + 1)|. */
static const uint32_t md5_constants[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};

/* Each step waits for the last one's result, `b`, so whatever can be added without it is added first. */
static void md5_blocks(void *state, const uint8_t *data, size_t blocks)
{
    static const uint8_t rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[4] = {0, 1, 5, 0}, word_step[4] = {1, 5, 3, 7};
    uint32_t *words = state;
    for (; blocks > 0; blocks--, data += 64) {
        uint32_t a = words[0], b = words[1], c = words[2], d = words[3];
#pragma unroll
        for (size_t i = 0; i < 64; i++) {
            size_t round = i / 16;
            uint32_t word;
            memcpy(&word, data + (first_word[round] + word_step[round] * i) % 16 * sizeof word, sizeof word);
            uint32_t early = a + le32toh(word) + md5_constants[i] + (round == 1 ? c & ~d : 0);
            uint32_t without_b = round == 1 ? d : round == 3 ? ~d : c ^ d;
            __asm__("" : "+r"(early), "+r"(without_b)); /* or the compiler adds the constant last */
            uint32_t late = round == 0   ? (b & without_b) ^ d
                            : round == 1 ? b & without_b
                            : round == 2 ? b ^ without_b
                                         : (b | without_b) ^ c;
            a = d;
            d = c;
            c = b;
            b += __builtin_rotateleft32(early + late, rotations[round][i % 4]);
        }
        words[0] += a;
        words[1] += b;
        words[2] += c;
        words[3] += d;
    }
}

typedef struct Algorithm {
    Intrinsic intrinsic;
    KnownClass class;
    const uint32_t *state_offset;
    Compression *compress;
    int32_t state_words;
    unsigned block_shift;
} Algorithm;

static const Algorithm md5 = {INTRINSIC_MD5, KNOWN_MD5, &known_offsets.MD5_state, md5_blocks, 4, 6};
static const Algorithm sha1 = {INTRINSIC_SHA1, KNOWN_SHA, &known_offsets.SHA_state, kernel_sha1_blocks, 5, 6};
static const Algorithm sha256 = {INTRINSIC_SHA256,     KNOWN_SHA2, &known_offsets.SHA2_state,
                                 kernel_sha256_blocks, 8,          6};
static const Algorithm sha512 = {INTRINSIC_SHA512,     KNOWN_SHA5, &known_offsets.SHA5_state,
                                 kernel_sha512_blocks, 8,          7};

/* Returns the offset after the last block. */
ALWAYS_INLINE int64_t compress(const Algorithm *algorithm, Object *digest, Object *array, int32_t from,
                               int64_t blocks)
{
    if (!known_classes[algorithm->class])
        return ROUTINE_DECLINED;
    Object *state = ref_load(&OBJECT_FIELD(HeapRef, digest, *algorithm->state_offset));
    int64_t size = blocks << algorithm->block_shift;
    const uint8_t *data = size <= INT32_MAX ? byte_span(array, from, (int32_t)size) : NULL;
    if (!data || !state || array_length(state) < algorithm->state_words)
        return ROUTINE_DECLINED;
    return BOUNDED(size,
                   (algorithm->compress(ARRAY_ELEMENTS(char, state), data, (size_t)blocks), from + size),
                   array, state);
}

#define DEFINE_ONE_BLOCK(algorithm)                                          \
    int64_t routine_##algorithm(Object *digest, Object *array, int32_t from) \
    {                                                                        \
        return compress(&(algorithm), digest, array, from, 1);               \
    }

DEFINE_ONE_BLOCK(md5)
DEFINE_ONE_BLOCK(sha1)
DEFINE_ONE_BLOCK(sha256)
DEFINE_ONE_BLOCK(sha512)

/* Every digest shares this method. `last` is the greatest offset at which a block may start. */
int64_t routine_digest_blocks(Object *digest, Object *array, int32_t from, int32_t last)
{
    static const Algorithm *const algorithms[] = {&sha256, &sha1, &md5, &sha512};
    for (size_t i = 0; i < COUNT_OF(algorithms) && from <= last; i++) {
        const Algorithm *algorithm = algorithms[i];
        const Class *class = known_classes[algorithm->class];
        if (class && class_is_subtype(object_class(digest), class) && routine_table[algorithm->intrinsic] &&
            intrinsic_is_bound(algorithm->intrinsic))
            return compress(algorithm, digest, array, from,
                            (((int64_t)last - from) >> algorithm->block_shift) + 1);
    }
    return ROUTINE_DECLINED;
}
