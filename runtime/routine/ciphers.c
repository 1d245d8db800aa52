/* AES with its modes, and GHASH. The modes serve other ciphers too, which are declined. */
#include "runtime/model/intrinsic.h"
#include "runtime/model/known.h"
#include "runtime/routine/kernels.h"
#include "runtime/routine/support.h"

/* One call's key and data, checked. */
typedef struct Job {
    Object *key_array; /* NULL if the call is to be declined */
    AesKey key;
    const uint8_t *in;
    uint8_t *out;
} Job;

ALWAYS_INLINE Job prepare(const Object *cipher, Object *source, int32_t from, int32_t count, Object *target,
                          int32_t to)
{
    enum { KEY_WORDS = AES_BLOCK / sizeof(uint32_t), LEAST_ROUNDS = 10 };
    bool is_aes = cipher && object_class(cipher) == known_classes[KNOWN_AESCrypt];
    Object *key = is_aes ? KNOWN_REF(cipher, AESCrypt_K) : NULL;
    const uint8_t *in = byte_span(source, from, count);
    uint8_t *out = byte_span(target, to, count);
    if (!key || array_length(key) / KEY_WORDS <= LEAST_ROUNDS || !in || !out ||
        (out > in && out < in + count))
        return (Job){0};
    return (Job){key, {ARRAY_ELEMENTS(uint32_t, key), (uint32_t)array_length(key) / KEY_WORDS - 1}, in, out};
}

/* `chain` is NULL for ECB. */
ALWAYS_INLINE int64_t run_blocks(AesMode *mode, const Object *cipher, Object *chain, Object *source,
                                 int32_t from, int32_t count, Object *target, int32_t to)
{
    Job job = prepare(cipher, source, from, count, target, to);
    if (!job.key_array || count % AES_BLOCK)
        return ROUTINE_DECLINED;
    uint8_t *saved = chain ? ARRAY_ELEMENTS(uint8_t, chain) : NULL;
    return BOUNDED(count, (mode(job.key, saved, job.in, job.out, (size_t)count / AES_BLOCK), count),
                   job.key_array, chain, source, target);
}

int64_t routine_aes_encrypt(Object *cipher, Object *source, int32_t from, Object *target, int32_t to)
{
    return run_blocks(kernel_aes_ecb_encrypt, cipher, NULL, source, from, AES_BLOCK, target, to);
}

int64_t routine_aes_decrypt(Object *cipher, Object *source, int32_t from, Object *target, int32_t to)
{
    return run_blocks(kernel_aes_ecb_decrypt, cipher, NULL, source, from, AES_BLOCK, target, to);
}

/* A mode's routine does the work of AESCrypt's methods too. NULL if it may not. */
static Object *cipher_of(const Object *mode)
{
    bool is_known = known_classes[KNOWN_FeedbackCipher] && intrinsic_is_bound(INTRINSIC_AES_ENCRYPT) &&
                    intrinsic_is_bound(INTRINSIC_AES_DECRYPT);
    return is_known ? KNOWN_REF(mode, FeedbackCipher_embeddedCipher) : NULL;
}

#define MODE_PARAMETERS Object *mode, Object *source, int32_t from, int32_t count, Object *target, int32_t to

int64_t routine_ecb_encrypt(MODE_PARAMETERS)
{
    return run_blocks(kernel_aes_ecb_encrypt, cipher_of(mode), NULL, source, from, count, target, to);
}

int64_t routine_ecb_decrypt(MODE_PARAMETERS)
{
    return run_blocks(kernel_aes_ecb_decrypt, cipher_of(mode), NULL, source, from, count, target, to);
}

static int64_t run_cbc(AesMode *direction, MODE_PARAMETERS)
{
    if (!known_classes[KNOWN_CipherBlockChaining])
        return ROUTINE_DECLINED;
    Object *chain = KNOWN_REF(mode, CipherBlockChaining_r);
    if (!byte_span(chain, 0, AES_BLOCK))
        return ROUTINE_DECLINED;
    return run_blocks(direction, cipher_of(mode), chain, source, from, count, target, to);
}

int64_t routine_cbc_encrypt(MODE_PARAMETERS)
{
    return run_cbc(kernel_aes_cbc_encrypt, mode, source, from, count, target, to);
}

int64_t routine_cbc_decrypt(MODE_PARAMETERS)
{
    return run_cbc(kernel_aes_cbc_decrypt, mode, source, from, count, target, to);
}

/* `pad` is the key stream's current block, of which `used` bytes are gone. Returns the new `used`. */
static int64_t apply_stream(Job job, uint8_t *counter, uint8_t *pad, uint32_t used, size_t size)
{
    size_t done = 0;
    for (; done < size && used < AES_BLOCK; done++)
        job.out[done] = job.in[done] ^ pad[used++];
    kernel_aes_ctr(job.key, counter, job.in + done, job.out + done, (size - done) / AES_BLOCK);
    done += align_down(size - done, AES_BLOCK);
    if (done < size) {
        kernel_aes_ctr(job.key, counter, (const uint8_t[AES_BLOCK]){0}, pad, 1);
        for (used = 0; done < size; done++)
            job.out[done] = job.in[done] ^ pad[used++];
    }
    return used;
}

int64_t routine_ctr_crypt(MODE_PARAMETERS)
{
    if (!known_classes[KNOWN_CounterMode])
        return ROUTINE_DECLINED;
    Job job = prepare(cipher_of(mode), source, from, count, target, to);
    Object *counter_array = KNOWN_REF(mode, CounterMode_counter);
    Object *pad_array = KNOWN_REF(mode, CounterMode_encryptedCounter);
    uint8_t *counter = byte_span(counter_array, 0, AES_BLOCK), *pad = byte_span(pad_array, 0, AES_BLOCK);
    if (!job.key_array || !counter || !pad)
        return ROUTINE_DECLINED;
    uint32_t *field = &KNOWN_FIELD(uint32_t, mode, CounterMode_used);
    int64_t used = BOUNDED(count, apply_stream(job, counter, pad, *field, (size_t)count), mode, job.key_array,
                           counter_array, pad_array, source, target);
    if (used == ROUTINE_DECLINED)
        return used;
    *field = (uint32_t)used;
    return count;
}

int64_t routine_ghash(Object *source, int32_t from, int32_t blocks, Object *state_array, Object *key_array)
{
    const uint8_t *data =
        (uint32_t)blocks <= INT32_MAX / AES_BLOCK ? byte_span(source, from, blocks * AES_BLOCK) : NULL;
    uint64_t *state = span(state_array, 3, 3, 0, 2);
    const uint64_t *key = span(key_array, 3, 3, 0, 2);
    if (!data || !state || !key)
        return ROUTINE_DECLINED;
    return BOUNDED((size_t)blocks * AES_BLOCK, (kernel_ghash_blocks(state, key, data, (size_t)blocks), 0),
                   source, state_array, key_array);
}
