/* ChaCha20's key stream. Each lane of a vector works on a block of its own, so the rounds need no shuffles.
 */
#include "runtime/routine/kernels.h"
#include "runtime/routine/x86_64/vectors.h"

typedef LANES(uint32_t, CHACHA_BLOCKS) Words;

VECTOR_INLINE void mix(Words *sum, Words addend, Words *target, unsigned rotation)
{
    *sum += addend;
    *target ^= *sum;
    *target = *target << rotation | *target >> (32 - rotation);
}

VECTOR_INLINE void quarter_round(Words *a, Words *b, Words *c, Words *d)
{
    mix(a, *b, d, 16);
    mix(c, *d, b, 12);
    mix(a, *b, d, 8);
    mix(c, *d, b, 7);
}

/* Stores four words of every block. A transposition within each half of the vectors leaves those of block i
 * in the low half of a row, and those of block i + 4 in its high half. */
VECTOR_INLINE void store_words(const Words *words, uint8_t *out)
{
    __m256i low_01 = _mm256_unpacklo_epi32((__m256i)words[0], (__m256i)words[1]);
    __m256i high_01 = _mm256_unpackhi_epi32((__m256i)words[0], (__m256i)words[1]);
    __m256i low_23 = _mm256_unpacklo_epi32((__m256i)words[2], (__m256i)words[3]);
    __m256i high_23 = _mm256_unpackhi_epi32((__m256i)words[2], (__m256i)words[3]);
    __m256i rows[] = {_mm256_unpacklo_epi64(low_01, low_23), _mm256_unpackhi_epi64(low_01, low_23),
                      _mm256_unpacklo_epi64(high_01, high_23), _mm256_unpackhi_epi64(high_01, high_23)};
#pragma unroll
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        _mm256_storeu2_m128i((void *)(out + (i + 4) * CHACHA_BLOCK), (void *)(out + i * CHACHA_BLOCK),
                             rows[i]);
}

VECTOR_CODE void kernel_chacha20_blocks(const uint32_t *state, uint8_t *out)
{
    enum { COUNTER = 12, DOUBLE_ROUNDS = 10 };
    Words start[CHACHA_WORDS], x[CHACHA_WORDS];
#pragma unroll
    for (size_t i = 0; i < CHACHA_WORDS; i++)
        x[i] = start[i] = state[i] + (i == COUNTER ? (Words){0, 1, 2, 3, 4, 5, 6, 7} : (Words)0);
    for (int round = 0; round < DOUBLE_ROUNDS; round++) {
#pragma unroll
        for (size_t i = 0; i < 4; i++)
            quarter_round(&x[i], &x[4 + i], &x[8 + i], &x[12 + i]);
#pragma unroll
        for (size_t i = 0; i < 4; i++)
            quarter_round(&x[i], &x[4 + (i + 1) % 4], &x[8 + (i + 2) % 4], &x[12 + (i + 3) % 4]);
    }
#pragma unroll
    for (size_t i = 0; i < CHACHA_WORDS; i++)
        x[i] += start[i];
#pragma unroll
    for (size_t i = 0; i < CHACHA_WORDS; i += 4)
        store_words(x + i, out + i * sizeof(uint32_t));
}
