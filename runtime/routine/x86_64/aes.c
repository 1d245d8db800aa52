#include "runtime/routine/kernels.h"
#include "runtime/routine/x86_64/vectors.h"

#define AES_CODE __attribute__((target("aes,ssse3")))
#define AES_INLINE AES_CODE ALWAYS_INLINE

/* ABREAST blocks are in flight at once. A round takes four cycles and two can start in each, so eight keep
 * the units busy. */
enum { ABREAST = 8, PER_WIDE = WIDE_VECTOR / AES_BLOCK, WIDE_STEP = ABREAST * PER_WIDE };

typedef enum Mode : uint8_t { ECB_ENCRYPT, ECB_DECRYPT, CBC_ENCRYPT, CBC_DECRYPT, CTR } Mode;

/* What passes from one block to the next. */
typedef struct Chain {
    __m128i block;
    unsigned __int128 counter;
} Chain;

bool kernel_has_aes(void)
{
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("ssse3");
}

AES_INLINE __m128i load(const void *start, size_t block)
{
    return _mm_loadu_si128((const __m128i_u *)start + block);
}

AES_INLINE __m128i round_key(AesKey key, uint32_t index)
{
    return _mm_shuffle_epi8(load(key.words, index),
                            _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

static unsigned __int128 reverse_bytes(unsigned __int128 value)
{
    return (unsigned __int128)__builtin_bswap64((uint64_t)value) << 64 |
           __builtin_bswap64((uint64_t)(value >> 64));
}

#define DEFINE_TRANSFORM(attributes, name, Vector, broadcast, encrypt, encrypt_last, decrypt, decrypt_last) \
    attributes void name(AesKey key, bool decrypts, Vector blocks[], size_t count)                          \
    {                                                                                                       \
        Vector round = broadcast(round_key(key, decrypts));                                                 \
        for (size_t i = 0; i < count; i++)                                                                  \
            blocks[i] ^= round;                                                                             \
        _Pragma("nounroll") for (uint32_t index = 1; index < key.rounds; index++)                           \
        {                                                                                                   \
            round = broadcast(round_key(key, index + decrypts));                                            \
            for (size_t i = 0; i < count; i++)                                                              \
                blocks[i] = decrypts ? decrypt(blocks[i], round) : encrypt(blocks[i], round);               \
        }                                                                                                   \
        round = broadcast(round_key(key, decrypts ? 0 : key.rounds));                                       \
        for (size_t i = 0; i < count; i++)                                                                  \
            blocks[i] = decrypts ? decrypt_last(blocks[i], round) : encrypt_last(blocks[i], round);         \
    }

DEFINE_TRANSFORM(AES_INLINE, transform, __m128i, , _mm_aesenc_si128, _mm_aesenclast_si128, _mm_aesdec_si128,
                 _mm_aesdeclast_si128)
DEFINE_TRANSFORM(WIDE_INLINE, transform_widely, __m512i, _mm512_broadcast_i32x4, _mm512_aesenc_epi128,
                 _mm512_aesenclast_epi128, _mm512_aesdec_epi128, _mm512_aesdeclast_epi128)

AES_INLINE void step(Mode mode, AesKey key, Chain *chain, const uint8_t *in, uint8_t *out, size_t count)
{
    __m128i blocks[ABREAST];
#pragma unroll
    for (size_t i = 0; i < count; i++)
        blocks[i] = mode == CTR ? __builtin_bit_cast(__m128i, reverse_bytes(chain->counter++)) : load(in, i);
    if (mode == CBC_ENCRYPT)
        blocks[0] ^= chain->block;
    transform(key, mode == ECB_DECRYPT || mode == CBC_DECRYPT, blocks, count);
#pragma unroll
    for (size_t i = 0; i < count; i++) {
        if (mode == CTR || mode == CBC_DECRYPT)
            blocks[i] ^= mode == CTR ? load(in, i) : chain->block;
        chain->block = mode == CBC_DECRYPT ? load(in, i) : blocks[i];
        _mm_storeu_si128((__m128i_u *)out + i, blocks[i]);
    }
}

/* Does whole steps, and returns how many blocks that was. The counter's low half must not carry. */
WIDE_CODE static size_t run_widely(Mode mode, AesKey key, Chain *chain, const uint8_t *in, uint8_t *out,
                                   size_t count)
{
    const __m512i reversed =
        _mm512_broadcast_i32x4(_mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    __m512i counters = _mm512_broadcast_i32x4(__builtin_bit_cast(__m128i, chain->counter)) +
                       (__m512i){0, 0, 1, 0, 2, 0, 3, 0};
    __m512i previous = _mm512_broadcast_i32x4(chain->block);
    size_t done = 0;
    for (; done + WIDE_STEP <= count; done += WIDE_STEP) {
        const __m512i_u *from = (const __m512i_u *)(in + done * AES_BLOCK);
        __m512i blocks[ABREAST];
#pragma unroll
        for (size_t i = 0; i < ABREAST; i++) {
            blocks[i] = mode == CTR ? _mm512_shuffle_epi8(counters, reversed) : from[i];
            counters += _mm512_broadcast_i32x4((__m128i){PER_WIDE, 0});
        }
        if (mode == ECB_DECRYPT || mode == CBC_DECRYPT)
            transform_widely(key, true, blocks, ABREAST);
        else
            transform_widely(key, false, blocks, ABREAST);
#pragma unroll
        for (size_t i = 0; i < ABREAST; i++) {
            if (mode == CTR || mode == CBC_DECRYPT)
                blocks[i] ^= mode == CTR ? from[i] : _mm512_alignr_epi64(from[i], previous, 6);
            previous = from[i];
            ((__m512i_u *)(out + done * AES_BLOCK))[i] = blocks[i];
        }
    }
    *chain = (Chain){_mm512_extracti32x4_epi32(previous, PER_WIDE - 1), chain->counter + done};
    return done;
}

AES_INLINE void run(Mode mode, AesKey key, uint8_t *saved, const uint8_t *in, uint8_t *out, size_t blocks)
{
    bool is_chained = mode != ECB_ENCRYPT && mode != ECB_DECRYPT;
    Chain chain = {.block = is_chained ? load(saved, 0) : _mm_setzero_si128()};
    chain.counter = reverse_bytes(__builtin_bit_cast(unsigned __int128, chain.block));
    size_t done = 0;
    if (mode != CBC_ENCRYPT && blocks >= WIDE_STEP && has_wide_vectors() &&
        (mode != CTR || blocks <= ~(uint64_t)chain.counter)) {
        Chain advanced = chain; /* so that `chain` can stay in registers */
        done = run_widely(mode, key, &advanced, in, out, blocks);
        chain = advanced;
    }
    for (; mode != CBC_ENCRYPT && done + ABREAST <= blocks; done += ABREAST)
        step(mode, key, &chain, in + done * AES_BLOCK, out + done * AES_BLOCK, ABREAST);
    for (; done < blocks; done++)
        step(mode, key, &chain, in + done * AES_BLOCK, out + done * AES_BLOCK, 1);
    if (mode == CTR)
        chain.block = __builtin_bit_cast(__m128i, reverse_bytes(chain.counter));
    if (is_chained)
        memcpy(saved, &chain.block, AES_BLOCK);
}

#define DEFINE_MODE(name, mode)                                                                    \
    AES_CODE void name(AesKey key, uint8_t *chain, const uint8_t *in, uint8_t *out, size_t blocks) \
    {                                                                                              \
        run(mode, key, chain, in, out, blocks);                                                    \
    }

DEFINE_MODE(kernel_aes_ecb_encrypt, ECB_ENCRYPT)
DEFINE_MODE(kernel_aes_ecb_decrypt, ECB_DECRYPT)
DEFINE_MODE(kernel_aes_cbc_encrypt, CBC_ENCRYPT)
DEFINE_MODE(kernel_aes_cbc_decrypt, CBC_DECRYPT)
DEFINE_MODE(kernel_aes_ctr, CTR)
