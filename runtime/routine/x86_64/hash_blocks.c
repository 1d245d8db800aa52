/* SHA-1 and SHA-256 with the SHA extensions, and SHA-512 with its schedule in vectors. */
#include "runtime/routine/kernels.h"
#include "runtime/routine/x86_64/vectors.h"

#define SHA_CODE __attribute__((target("sha,sse4.1")))

/* The fractions of the cube roots of the first primes. */
const uint32_t kernel_sha256_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static const uint64_t sha512_constants[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc, 0x3956c25bf348b538,
    0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118, 0xd807aa98a3030242, 0x12835b0145706fbe,
    0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2, 0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235,
    0xc19bf174cf692694, 0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5, 0x983e5152ee66dfab,
    0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4, 0xc6e00bf33da88fc2, 0xd5a79147930aa725,
    0x06ca6351e003826f, 0x142929670a0e6e70, 0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed,
    0x53380d139d95b3df, 0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30, 0xd192e819d6ef5218,
    0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8, 0x19a4c116b8d2d0c8, 0x1e376c085141ab53,
    0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8, 0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373,
    0x682e6ff3d6b2b8a3, 0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b, 0xca273eceea26619c,
    0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178, 0x06f067aa72176fba, 0x0a637dc5a2c898a6,
    0x113f9804bef90dae, 0x1b710b35131c471b, 0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc,
    0x431d67c49c100d4c, 0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

bool kernel_has_sha(void)
{
    return __builtin_cpu_supports("sha") && __builtin_cpu_supports("sse4.1");
}

bool kernel_has_sha512(void)
{
    return has_vectors();
}

static __m128i load(const void *start, size_t index)
{
    return _mm_loadu_si128((const __m128i_u *)start + index);
}

/* The instruction takes its function as an immediate. */
SHA_CODE static __m128i sha1_rounds(__m128i abcd, __m128i input, int function)
{
    switch (function) {
    case 0: return _mm_sha1rnds4_epu32(abcd, input, 0);
    case 1: return _mm_sha1rnds4_epu32(abcd, input, 1);
    case 2: return _mm_sha1rnds4_epu32(abcd, input, 2);
    default: return _mm_sha1rnds4_epu32(abcd, input, 3);
    }
}

/* In each of the three, w[i] is the oldest part of the schedule at step i, counting round the array. */
SHA_CODE void kernel_sha1_blocks(void *state, const uint8_t *data, size_t blocks)
{
    uint32_t *words = state;
    const __m128i reversed = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m128i abcd = _mm_shuffle_epi32(load(words, 0), 0x1b), e = _mm_set_epi32((int)words[4], 0, 0, 0);
    for (; blocks > 0; blocks--, data += 64) {
        __m128i w[4], first = abcd, previous = abcd;
#pragma unroll
        for (size_t i = 0; i < 20; i++) {
            w[i % 4] = i < 4
                           ? _mm_shuffle_epi8(load(data, i), reversed)
                           : _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(w[i % 4], w[(i + 1) % 4]) ^ w[(i + 2) % 4],
                                                w[(i + 3) % 4]);
            __m128i input = i == 0 ? _mm_add_epi32(e, w[0]) : _mm_sha1nexte_epu32(previous, w[i % 4]);
            previous = abcd;
            abcd = sha1_rounds(abcd, input, (int)i / 5);
        }
        e = _mm_sha1nexte_epu32(previous, e);
        abcd = _mm_add_epi32(abcd, first);
    }
    _mm_storeu_si128(state, _mm_shuffle_epi32(abcd, 0x1b));
    words[4] = (uint32_t)_mm_extract_epi32(e, 3);
}

SHA_CODE void kernel_sha256_blocks(void *state, const uint8_t *data, size_t blocks)
{
    const __m128i big_endian = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    __m128i abcd = _mm_shuffle_epi32(load(state, 0), 0x1b), efgh = _mm_shuffle_epi32(load(state, 1), 0x1b);
    __m128i abef = _mm_unpackhi_epi64(efgh, abcd), cdgh = _mm_unpacklo_epi64(efgh, abcd);
    for (; blocks > 0; blocks--, data += 64) {
        __m128i w[4], first_abef = abef, first_cdgh = cdgh;
#pragma unroll
        for (size_t i = 0; i < 16; i++) {
            if (i < 4) {
                w[i] = _mm_shuffle_epi8(load(data, i), big_endian);
            } else {
                __m128i sum = _mm_add_epi32(_mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]),
                                            _mm_alignr_epi8(w[(i + 3) % 4], w[(i + 2) % 4], 4));
                w[i % 4] = _mm_sha256msg2_epu32(sum, w[(i + 3) % 4]);
            }
            __m128i input = _mm_add_epi32(w[i % 4], load(kernel_sha256_constants, i));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(input, 0x0e));
        }
        abef = _mm_add_epi32(abef, first_abef);
        cdgh = _mm_add_epi32(cdgh, first_cdgh);
    }
    _mm_storeu_si128(state, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b));
    _mm_storeu_si128((__m128i_u *)state + 1, _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b));
}

typedef LANES(uint64_t, 2) WordPair;

#define ROTATE(value, by) ((value) >> (by) | (value) << (64 - (by)))

/* The variables stay where they are and their names move: at round `t`, `a` is v[-t mod 8]. */
ALWAYS_INLINE void sha512_round(uint64_t *v, size_t t, uint64_t input)
{
    uint64_t a = v[-t % 8], b = v[(1 - t) % 8], c = v[(2 - t) % 8];
    uint64_t e = v[(4 - t) % 8], f = v[(5 - t) % 8], g = v[(6 - t) % 8];
    uint64_t sum =
        v[(7 - t) % 8] + input + ((e & f) | (~e & g)) + (ROTATE(e, 14) ^ ROTATE(e, 18) ^ ROTATE(e, 41));
    v[(3 - t) % 8] += sum;
    v[(7 - t) % 8] = sum + (((a ^ b) & (b ^ c)) ^ b) + (ROTATE(a, 28) ^ ROTATE(a, 34) ^ ROTATE(a, 39));
}

ALWAYS_INLINE WordPair sha512_next_pair(const WordPair *w, size_t i)
{
    WordPair early = __builtin_shufflevector(w[i], w[(i + 1) % 8], 1, 2), late = w[(i + 7) % 8];
    return w[i] + (ROTATE(early, 1) ^ ROTATE(early, 8) ^ early >> 7) +
           __builtin_shufflevector(w[(i + 4) % 8], w[(i + 5) % 8], 1, 2) +
           (ROTATE(late, 19) ^ ROTATE(late, 61) ^ late >> 6);
}

VECTOR_CODE void kernel_sha512_blocks(void *state, const uint8_t *data, size_t blocks)
{
    const __m128i big_endian = _mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
    for (uint64_t *words = state; blocks > 0; blocks--, data += 128) {
        uint64_t v[8];
        WordPair w[8];
        for (size_t i = 0; i < 8; i++) {
            v[i] = words[i];
            w[i] = (WordPair)_mm_shuffle_epi8(load(data, i), big_endian);
        }
#pragma nounroll
        for (size_t pair = 0; pair < 40; pair += 8) {
#pragma unroll
            for (size_t i = 0; i < 8; i++) {
                /* A store and two loads take fewer of the arithmetic units than moves out of the vector. */
                volatile WordPair inputs = w[i] + (WordPair)load(sha512_constants, pair + i);
                if (pair < 32)
                    w[i] = sha512_next_pair(w, i);
                sha512_round(v, 2 * i, ((const volatile uint64_t *)&inputs)[0]);
                sha512_round(v, 2 * i + 1, ((const volatile uint64_t *)&inputs)[1]);
            }
        }
        for (size_t i = 0; i < 8; i++)
            words[i] += v[i];
    }
}
