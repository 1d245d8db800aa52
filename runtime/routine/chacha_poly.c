/* ChaCha20 and Poly1305 (RFC 8439). */
#include "runtime/routine/kernels.h"
#include "runtime/routine/support.h"

#include <endian.h>
#include <string.h>

/* The library's own method makes one block. Its callers take as many as it says that it has made. */
int64_t routine_chacha20_blocks(Object *state_array, Object *target)
{
    const uint32_t *given = int_span(state_array, 0, CHACHA_WORDS);
    uint8_t *out = byte_span(target, 0, CHACHA_BLOCKS * CHACHA_BLOCK);
    if (!given || !out)
        return ROUTINE_DECLINED;
    /* "expand 32-byte k", which the method does not take from the array either. */
    uint32_t state[CHACHA_WORDS] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    memcpy(state + 4, given + 4, sizeof state - 4 * sizeof *state);
    kernel_chacha20_blocks(state, out);
    return (int64_t)CHACHA_BLOCKS * CHACHA_BLOCK;
}

/* The library keeps a number in limbs of 26 bits, the least first, which may hold a carry too. */
enum { POLY_BLOCK = 16, LIMBS = 5, LIMB_BITS = 26, LIMB_MASK = (1 << LIMB_BITS) - 1 };

/* low + high * 2^128 */
typedef struct Residue {
    Wide low;
    uint64_t high;
} Residue;

/* The bits that a key's first half may have. */
#define CLAMP ((Wide)0x0ffffffc0ffffffc << 64 | 0x0ffffffc0fffffff)

static bool read_limbs(const uint64_t *limbs, Residue *number)
{
    uint64_t all = 0;
    *number = (Residue){0};
    for (unsigned i = 0; i < LIMBS; i++) {
        all |= limbs[i];
        number->high += __builtin_add_overflow(number->low, (Wide)limbs[i] << i * LIMB_BITS, &number->low);
    }
    number->high += limbs[LIMBS - 1] >> (128 - (LIMBS - 1) * LIMB_BITS);
    return all >> (LIMB_BITS + 1) == 0;
}

static void write_limbs(uint64_t *limbs, Residue number)
{
    for (unsigned i = 0; i < LIMBS; i++)
        limbs[i] = (uint64_t)(number.low >> i * LIMB_BITS) & LIMB_MASK;
    limbs[LIMBS - 1] += number.high << (128 - (LIMBS - 1) * LIMB_BITS);
}

/* sum = (sum + block + 2^128) * key for each block, modulo 2^130 - 5 but not fully reduced. Since 2^130 is
 * 5 there, and the key's high word is a multiple of 4, that word times 2^128 is 5/4 of it. The clamp leaves
 * room for every carry. */
static int absorb(uint64_t *sum_limbs, Residue sum, Wide key, const uint8_t *data, size_t blocks)
{
    uint64_t key_low = (uint64_t)key, key_high = (uint64_t)(key >> 64), wrapped = key_high + (key_high >> 2);
    for (; blocks > 0; blocks--, data += POLY_BLOCK) {
        uint64_t words[2];
        memcpy(words, data, sizeof words);
        sum.high +=
            1 + __builtin_add_overflow(sum.low, (Wide)le64toh(words[1]) << 64 | le64toh(words[0]), &sum.low);
        uint64_t low = (uint64_t)sum.low, middle = (uint64_t)(sum.low >> 64);
        Wide first = (Wide)low * key_low + (Wide)middle * wrapped;
        Wide second =
            (Wide)low * key_high + (Wide)middle * key_low + (Wide)sum.high * wrapped + (first >> 64);
        uint64_t third = sum.high * key_low + (uint64_t)(second >> 64);
        sum.high = (third & 3) + __builtin_add_overflow(second << 64 | (uint64_t)first,
                                                        (Wide)(third >> 2) + (third & ~3UL), &sum.low);
    }
    write_limbs(sum_limbs, sum);
    return 0;
}

int64_t routine_poly1305_blocks(Object *, Object *source, int32_t from, int32_t count, Object *sum_array,
                                Object *key_array)
{
    const uint8_t *data = byte_span(source, from, count);
    uint64_t *sum_limbs = span(sum_array, 3, 3, 0, LIMBS);
    const uint64_t *key_limbs = span(key_array, 3, 3, 0, LIMBS);
    Residue sum, key;
    if (!data || !sum_limbs || !key_limbs || !read_limbs(sum_limbs, &sum) || !read_limbs(key_limbs, &key) ||
        key.high || key.low & ~CLAMP)
        return ROUTINE_DECLINED;
    return BOUNDED(count, absorb(sum_limbs, sum, key.low, data, (size_t)count / POLY_BLOCK), source,
                   sum_array);
}
