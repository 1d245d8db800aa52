/* runtime/routine/kernels.h: the loops that each kind of processor supplies, on plain memory. A group may be
 * called only if its `has_` function is true. Private to this room and aot/key.c. */
#pragma once
#include "base/basics.h"

/* ---- AES (FIPS 197) and its modes (SP 800-38A) ---- */

enum { AES_BLOCK = 16 };

/* Round keys as the library has them: four big-endian words each. For decryption they are those of the
 * equivalent inverse cipher, with the last moved to the front. */
typedef struct AesKey {
    const uint32_t *words;
    uint32_t rounds;
} AesKey;

/* `chain` is CBC's last block of ciphertext, or CTR's next counter; ECB has none. `out` may overlap `in` if
 * it does not come after it. */
typedef void AesMode(AesKey key, uint8_t *chain, const uint8_t *in, uint8_t *out, size_t blocks);

bool kernel_has_aes(void);
AesMode kernel_aes_ecb_encrypt, kernel_aes_ecb_decrypt, kernel_aes_cbc_encrypt, kernel_aes_cbc_decrypt,
    kernel_aes_ctr;

/* ---- GHASH (SP 800-38D). The state and the key are two big-endian words each, high word first. ---- */

bool kernel_has_ghash(void);
void kernel_ghash_blocks(uint64_t *state, const uint64_t *key, const uint8_t *data, size_t blocks);

/* ---- ChaCha20 (RFC 8439), if has_vectors ---- */

enum { CHACHA_WORDS = 16, CHACHA_BLOCK = 64, CHACHA_BLOCKS = 8 };

/* Makes CHACHA_BLOCKS blocks of the key stream, from the counter in `state` on. */
void kernel_chacha20_blocks(const uint32_t *state, uint8_t *out);

/* ---- The compression functions of MD5 (RFC 1321) and SHA (FIPS 180-4) ---- */

typedef void Compression(void *state, const uint8_t *data, size_t blocks);

extern const uint32_t kernel_sha256_constants[64];

bool kernel_has_sha(void), kernel_has_sha512(void);
Compression kernel_sha1_blocks, kernel_sha256_blocks, kernel_sha512_blocks;

/* ---- binary16 (IEEE 754), if the processor has PROCESSOR_HALF_FLOATS ---- */

int16_t kernel_to_half(float value);
float kernel_from_half(int16_t bits);

/* ---- Sorting, if has_vectors ---- */

typedef struct SortKind {
    uint32_t size; /* of an element: 4 or 8 */
    bool is_float;
} SortKind;

/* Floats are put in the order of IEEE 754's totalOrder. Returns false if the pivots keep turning out badly,
 * and the elements are then in some other order. */
bool kernel_sort(SortKind kind, void *elements, size_t count);

/* ---- Checksums. A CRC is taken and given as the register holds it, not inverted. ---- */

typedef uint32_t Checksum(uint32_t sum, const uint8_t *data, size_t size);

bool kernel_has_checksums(void);
Checksum kernel_crc32, kernel_crc32c, kernel_adler32;

/* ---- Base64 (RFC 4648), in groups of three bytes and four characters ---- */

bool kernel_has_base64(void);
void kernel_base64_encode(const uint8_t *in, uint8_t *out, size_t groups, bool is_url);
/* Stops at a group with any other character than the 64, and returns how many came before it. */
size_t kernel_base64_decode(const uint8_t *in, uint8_t *out, size_t groups, bool is_url);
