/* runtime/aot/key.h: the keys under which the AOT cache files its entries. Any thread may call. Nothing here
 * needs a running VM.
 *
 * Verdicts and machine code hang on a key, so it is a SHA-256 digest: nobody can make two inputs that share
 * one. That costs about 0.6 ms a megabyte with the processor's SHA instructions, and 4 ms without.
 */
#pragma once
#include "base/basics.h"

#include <string.h>

/* Its first word is evenly spread, and so serves as a hash. */
typedef struct AotKey {
    uint64_t words[4];
} AotKey;

/* For the entry of a section that has only one. */
static const AotKey AOT_SOLE_KEY = {};

AotKey aot_key_of_bytes(const void *bytes, size_t size);

static inline bool aot_key_equals(AotKey one, AotKey other)
{
    return memcmp(&one, &other, sizeof one) == 0;
}

/* Below, at or above zero: the order of a section's index. */
static inline int aot_key_compare(const AotKey *one, const AotKey *other)
{
    for (size_t i = 0; i < COUNT_OF(one->words); i++)
        if (one->words[i] != other->words[i])
            return one->words[i] < other->words[i] ? -1 : 1;
    return 0;
}

/* CRC-32, which finds damage but not forgery. It is ten times as fast as a key. */
uint32_t aot_checksum(const void *bytes, size_t size);
