/* Eight or sixteen groups at a time, after Muła and Lemire, "Faster Base64 Encoding and Decoding Using AVX2
 * Instructions". */
#include "runtime/routine/kernels.h"
#include "runtime/routine/x86_64/vectors.h"

enum { ABREAST = 8, WIDE_STEP = 16, BYTES = 3, CHARACTERS = 4, NO_DIGIT = 0xff };

#define WIDE_BYTES (((__mmask64)1 << WIDE_STEP * BYTES) - 1)

typedef LANES(uint8_t, WHOLE_VECTOR) Bytes;

bool kernel_has_base64(void)
{
    return has_vectors();
}

static const char *alphabet_of(bool is_url)
{
    return is_url ? "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
                  : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
}

VECTOR_INLINE Bytes characters_of(Bytes digits, const char *alphabet)
{
    Bytes characters = digits + (uint8_t)'A';
    characters = digits >= 26 ? digits + (uint8_t)('a' - 26) : characters;
    characters = digits >= 52 ? digits + (uint8_t)('0' - 52) : characters;
    characters = digits == 62 ? (Bytes)(uint8_t)alphabet[62] : characters;
    return digits == 63 ? (Bytes)(uint8_t)alphabet[63] : characters;
}

VECTOR_INLINE Bytes digits_of(Bytes characters, const char *alphabet)
{
    Bytes upper = characters - (uint8_t)'A', lower = characters - (uint8_t)'a',
          decimal = characters - (uint8_t)'0';
    Bytes digits = upper < 26 ? upper : (Bytes)NO_DIGIT;
    digits = lower < 26 ? lower + 26 : digits;
    digits = decimal < 10 ? decimal + 52 : digits;
    digits = characters == (uint8_t)alphabet[62] ? (Bytes)62 : digits;
    return characters == (uint8_t)alphabet[63] ? (Bytes)63 : digits;
}

/* These two do sixteen groups at a time while they can, and return how many that was. */

WIDE_CODE static size_t encode_widely(const uint8_t *in, uint8_t *out, size_t groups, const char *alphabet)
{
    const __m512i spread = (__m512i)((LANES(uint32_t, WIDE_STEP)){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
                                                                  13, 14, 15} *
                                         0x03030303 +
                                     0x01020001),
                  characters = _mm512_loadu_si512(alphabet);
    size_t done = 0;
    for (; done + WIDE_STEP <= groups; done += WIDE_STEP) {
        __m512i bits =
            _mm512_permutexvar_epi8(spread, _mm512_maskz_loadu_epi8(WIDE_BYTES, in + done * BYTES));
        __m512i digits = _mm512_multishift_epi64_epi8(_mm512_set1_epi64(0x3036242a1016040a), bits);
        _mm512_storeu_si512(out + done * CHARACTERS, _mm512_permutexvar_epi8(digits, characters));
    }
    return done;
}

WIDE_CODE static size_t decode_widely(const uint8_t *in, uint8_t *out, size_t groups, const char *alphabet)
{
    const Bytes ascii = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                         16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    __m512i table[2];
    for (int i = 0; i < 2; i++)
        table[i] = _mm512_inserti64x4(
            _mm512_castsi256_si512((__m256i)digits_of(ascii + (uint8_t)(64 * i), alphabet)),
            (__m256i)digits_of(ascii + (uint8_t)(64 * i + 32), alphabet), 1);
    const __m512i gather = (__m512i)(LANES(uint8_t, WIDE_VECTOR)){
        2,  1,  0,  6,  5,  4,  10, 9,  8,  14, 13, 12, 18, 17, 16, 22, 21, 20, 26, 25, 24, 30, 29, 28,
        34, 33, 32, 38, 37, 36, 42, 41, 40, 46, 45, 44, 50, 49, 48, 54, 53, 52, 58, 57, 56, 62, 61, 60};
    size_t done = 0;
    for (; done + WIDE_STEP <= groups; done += WIDE_STEP) {
        __m512i characters = _mm512_loadu_si512(in + done * CHARACTERS);
        __m512i digits = _mm512_permutex2var_epi8(table[0], characters, table[1]);
        if (_mm512_movepi8_mask(digits | characters))
            break;
        __m512i words = _mm512_madd_epi16(_mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x0140)),
                                          _mm512_set1_epi32(0x00011000));
        _mm512_mask_storeu_epi8(out + done * BYTES, WIDE_BYTES, _mm512_permutexvar_epi8(gather, words));
    }
    return done;
}

VECTOR_CODE void kernel_base64_encode(const uint8_t *in, uint8_t *out, size_t groups, bool is_url)
{
    const char *alphabet = alphabet_of(is_url);
    const __m256i spread = _mm256_setr_epi8(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10, 5, 4, 6, 5, 8,
                                            7, 9, 8, 11, 10, 12, 11, 14, 13, 15, 14);
    size_t done = groups >= WIDE_STEP && has_wide_vectors() ? encode_widely(in, out, groups, alphabet) : 0;
    in += done * BYTES;
    out += done * CHARACTERS;
    for (groups -= done; groups >= ABREAST;
         groups -= ABREAST, in += (size_t)ABREAST * BYTES, out += WHOLE_VECTOR) {
        __m256i bits = _mm256_shuffle_epi8(
            _mm256_set_m128i(load_half(in, (size_t)ABREAST * BYTES), load_half(in, HALF_VECTOR)), spread);
        /* The multiplications shift each half of a word by a different amount. */
        __m256i even =
            _mm256_mulhi_epu16(bits & _mm256_set1_epi32(0x0fc0fc00), _mm256_set1_epi32(0x04000040));
        __m256i odd = _mm256_mullo_epi16(bits & _mm256_set1_epi32(0x003f03f0), _mm256_set1_epi32(0x01000010));
        Bytes characters = characters_of((Bytes)(even | odd), alphabet);
        memcpy(out, &characters, sizeof characters);
    }
    for (; groups > 0; groups--, in += BYTES)
        for (int bits = in[0] << 16 | in[1] << 8 | in[2], shift = 18; shift >= 0; shift -= 6)
            *out++ = (uint8_t)alphabet[bits >> shift & 63];
}

/* Gives the 24 bytes of eight groups, and how many of the groups come before a bad character. */
VECTOR_INLINE size_t decode_abreast(Bytes characters, const char *alphabet, __m256i *bytes)
{
    const __m256i gather =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0));
    __m256i digits = (__m256i)digits_of(characters, alphabet);
    __m256i words = _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x0140)),
                                      _mm256_set1_epi32(0x00011000));
    *bytes = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(words, gather),
                                         _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    return _tzcnt_u32((uint32_t)_mm256_movemask_epi8(digits)) / CHARACTERS;
}

VECTOR_CODE size_t kernel_base64_decode(const uint8_t *in, uint8_t *out, size_t groups, bool is_url)
{
    const char *alphabet = alphabet_of(is_url);
    size_t done = groups >= WIDE_STEP && has_wide_vectors() ? decode_widely(in, out, groups, alphabet) : 0;
    for (;; done += ABREAST) {
        Bytes characters = 0;
        if (LIKELY(groups - done >= ABREAST))
            characters = (Bytes)load_whole(in, done * CHARACTERS);
        else
            characters =
                (Bytes)_mm256_maskload_epi32((const int *)(in + done * CHARACTERS),
                                             _mm256_cmpgt_epi32(_mm256_set1_epi32((int)(groups - done)),
                                                                _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
        __m256i bytes;
        size_t good = decode_abreast(characters, alphabet, &bytes);
        if (UNLIKELY(good < ABREAST)) {
            __m256i last = bytes;
            memcpy(out + done * BYTES, &last, good * BYTES);
            return done + good;
        }
        memcpy(out + done * BYTES, &bytes, (size_t)ABREAST * BYTES);
    }
}
