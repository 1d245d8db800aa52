/* runtime/aot/stream.h: writing and reading the bytes of an entry. Nothing here needs a running VM.
 *
 * (1) A reader never passes its end. A read that would, or that meets a value out of range, marks it as
 *     failed, and from then on every read gives zero or NULL. So a decoder reads on, and asks once, before it
 *     acts on what it has read.
 */
#pragma once
#include "base/vector.h"
#include "runtime/aot/key.h"

/* {0} is an empty one. VECTOR_FREE releases it. */
typedef VECTOR(uint8_t) AotWriter;

void aot_write_bytes(AotWriter *writer, const void *bytes, size_t size);
void aot_write_byte(AotWriter *writer, uint8_t byte);
/* Both take a byte for each seven bits that the value needs. */
void aot_write_number(AotWriter *writer, uint64_t number);
void aot_write_signed(AotWriter *writer, int64_t number);
void aot_write_key(AotWriter *writer, AotKey key);
void aot_write_text(AotWriter *writer, const char *text);

typedef struct AotReader {
    const uint8_t *at, *end;
    bool has_failed;
} AotReader;

static inline AotReader aot_reader_of(const void *bytes, size_t size)
{
    return (AotReader){
        .at = bytes, .end = bytes ? (const uint8_t *)bytes + size : NULL, .has_failed = !bytes};
}

static inline size_t aot_reader_left(const AotReader *reader)
{
    return (size_t)(reader->end - reader->at);
}

/* Whether it has read all its bytes, and met nothing wrong. */
static inline bool aot_reader_is_done(const AotReader *reader)
{
    return !reader->has_failed && reader->at == reader->end;
}

/* For a decoder's own checks. Returns zero. */
static inline uint32_t aot_reader_fail(AotReader *reader)
{
    *reader = (AotReader){.has_failed = true};
    return 0;
}

static inline uint8_t aot_read_byte(AotReader *reader)
{
    return LIKELY(reader->at != reader->end) ? *reader->at++ : (uint8_t)aot_reader_fail(reader);
}

uint64_t aot_read_long_number(AotReader *reader);

static inline uint64_t aot_read_number(AotReader *reader)
{
    return LIKELY(reader->at != reader->end && *reader->at < 0x80) ? *reader->at++
                                                                   : aot_read_long_number(reader);
}

/* A number below `limit`. If `limit` may be zero, test for failure before using the result. */
static inline uint32_t aot_read_index(AotReader *reader, uint32_t limit)
{
    uint64_t index = aot_read_number(reader);
    return LIKELY(index < limit) ? (uint32_t)index : aot_reader_fail(reader);
}

/* The number of items that follow, each of at least `least_size` bytes. It is safe to allocate by. */
uint32_t aot_read_count(AotReader *reader, size_t least_size);
int64_t aot_read_signed(AotReader *reader);
AotKey aot_read_key(AotReader *reader);
/* These two point into the reader's bytes, with no alignment. The text is never NULL, but empty. */
const uint8_t *aot_read_bytes(AotReader *reader, size_t size);
const char *aot_read_text(AotReader *reader);
