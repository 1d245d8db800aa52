/* GHASH by way of POLYVAL (RFC 8452, appendix A): with the bytes reversed and the key multiplied by x, no bit
 * needs reflecting, and a product is reduced by two more multiplications. */
#include "runtime/routine/kernels.h"

#include <immintrin.h>

#define GHASH_CODE __attribute__((target("pclmul,ssse3")))
#define GHASH_INLINE GHASH_CODE ALWAYS_INLINE

/* Blocks that share one reduction. */
enum { ABREAST = 8 };

/* The polynomial's terms x^121, x^126 and x^127, over x^64. */
#define HIGH_TERMS ((int64_t)0xc200000000000000)

typedef struct CarrylessProduct {
    __m128i low, middle, high;
} CarrylessProduct;

bool kernel_has_ghash(void)
{
    return __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("ssse3");
}

GHASH_INLINE CarrylessProduct add_product(CarrylessProduct sum, __m128i one, __m128i other)
{
    return (CarrylessProduct){sum.low ^ _mm_clmulepi64_si128(one, other, 0x00),
                              sum.middle ^ _mm_clmulepi64_si128(one, other, 0x01) ^
                                  _mm_clmulepi64_si128(one, other, 0x10),
                              sum.high ^ _mm_clmulepi64_si128(one, other, 0x11)};
}

/* Divides by x^64, modulo the polynomial. */
GHASH_INLINE __m128i fold(__m128i value)
{
    return _mm_shuffle_epi32(value, 0x4e) ^ _mm_clmulepi64_si128(value, _mm_set_epi64x(0, HIGH_TERMS), 0x00);
}

GHASH_INLINE __m128i reduce(CarrylessProduct product)
{
    return product.high ^ fold(product.middle ^ fold(product.low));
}

GHASH_INLINE __m128i multiply(__m128i one, __m128i other)
{
    return reduce(add_product((CarrylessProduct){0}, one, other));
}

GHASH_INLINE __m128i load_reversed(const uint8_t *data, size_t block)
{
    return _mm_shuffle_epi8(_mm_loadu_si128((const __m128i_u *)data + block),
                            _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

GHASH_CODE void kernel_ghash_blocks(uint64_t *state, const uint64_t *key, const uint8_t *data, size_t blocks)
{
    int64_t overflow = (int64_t)key[0] >> 63;
    __m128i powers[ABREAST];
    powers[0] = _mm_set_epi64x((int64_t)(key[0] << 1 | key[1] >> 63) ^ (overflow & HIGH_TERMS),
                               (int64_t)(key[1] << 1) ^ (overflow & 1));
    __m128i sum = _mm_set_epi64x((int64_t)state[0], (int64_t)state[1]);
    size_t done = 0;
    if (blocks >= (size_t)2 * ABREAST) {
        for (size_t i = 1; i < ABREAST; i++)
            powers[i] = multiply(powers[i / 2], powers[(i - 1) / 2]);
        for (; done + ABREAST <= blocks; done += ABREAST) {
            CarrylessProduct product = {0};
            for (size_t i = 1; i < ABREAST; i++)
                product = add_product(product, load_reversed(data, done + i), powers[ABREAST - 1 - i]);
            sum = reduce(add_product(product, sum ^ load_reversed(data, done), powers[ABREAST - 1]));
        }
    }
    for (; done < blocks; done++)
        sum = multiply(sum ^ load_reversed(data, done), powers[0]);
    state[0] = (uint64_t)sum[1];
    state[1] = (uint64_t)sum[0];
}
