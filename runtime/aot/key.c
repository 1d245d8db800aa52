#include "runtime/aot/key.h"

#include "base/flags.h"
#include "runtime/routine/kernels.h"

#include <zlib.h>

enum { SHA256_BLOCK = 64, SHA256_WORDS = 8, SHA256_ROUNDS = 64 };

static uint32_t rotate(uint32_t word, uint32_t by)
{
    return __builtin_rotateright32(word, by);
}

/* FIPS 180-4, 6.2.2, for a processor with no instructions for it. */
static void compress_portably(void *state, const uint8_t *data, size_t blocks)
{
    for (uint32_t *hash = state; blocks > 0; blocks--, data += SHA256_BLOCK) {
        uint32_t w[SHA256_ROUNDS], v[SHA256_WORDS];
        memcpy(w, data, SHA256_BLOCK);
        memcpy(v, hash, sizeof v);
#pragma unroll 8
        for (size_t t = 0; t < SHA256_ROUNDS; t++) {
            w[t] = t < 16 ? __builtin_bswap32(w[t])
                          : (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10) + w[t - 7] +
                                (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 16];
            /* The variables stay where they are and their names move. */
            uint32_t a = v[-t % 8], b = v[(1 - t) % 8], c = v[(2 - t) % 8];
            uint32_t e = v[(4 - t) % 8], f = v[(5 - t) % 8], g = v[(6 - t) % 8];
            uint32_t sum = v[(7 - t) % 8] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                           ((e & f) ^ (~e & g)) + kernel_sha256_constants[t] + w[t];
            v[(3 - t) % 8] += sum;
            v[(7 - t) % 8] =
                sum + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        }
        for (size_t i = 0; i < SHA256_WORDS; i++)
            hash[i] += v[i];
    }
}

static AotKey digest(Compression *compress, const uint8_t *bytes, size_t size)
{
    uint32_t state[SHA256_WORDS] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                    0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    size_t rest = size % SHA256_BLOCK;
    compress(state, bytes, size / SHA256_BLOCK);

    uint8_t tail[2 * SHA256_BLOCK] = {0};
    uint64_t bits = __builtin_bswap64((uint64_t)size * 8);
    size_t tail_size = align_up(rest + 1 + sizeof bits, SHA256_BLOCK);
    if (rest)
        memcpy(tail, bytes + size - rest, rest);
    tail[rest] = 0x80;
    memcpy(tail + tail_size - sizeof bits, &bits, sizeof bits);
    compress(state, tail, tail_size / SHA256_BLOCK);

    AotKey key;
    for (size_t i = 0; i < COUNT_OF(key.words); i++)
        key.words[i] = (uint64_t)state[2 * i] << 32 | state[2 * i + 1];
    return key;
}

AotKey aot_key_of_bytes(const void *bytes, size_t size)
{
    return digest(flags.UseSHA && kernel_has_sha() ? kernel_sha256_blocks : compress_portably, bytes, size);
}

uint32_t aot_checksum(const void *bytes, size_t size)
{
    return kernel_has_checksums() ? ~kernel_crc32(UINT32_MAX, bytes, size)
                                  : (uint32_t)crc32_z(0, bytes, size);
}
