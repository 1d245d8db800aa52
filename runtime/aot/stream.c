#include "runtime/aot/stream.h"

enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

void aot_write_bytes(AotWriter *writer, const void *bytes, size_t size)
{
    if (!size)
        return;
    while (writer->capacity - writer->count < size)
        writer->at = vector_grow(NULL, writer->at, &writer->capacity, 1);
    memcpy(writer->at + writer->count, bytes, size);
    writer->count += (uint32_t)size;
}

void aot_write_byte(AotWriter *writer, uint8_t byte)
{
    VECTOR_PUSH(*writer, byte);
}

void aot_write_number(AotWriter *writer, uint64_t number)
{
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS)
        aot_write_byte(writer, (uint8_t)(number | MORE_DIGITS));
    aot_write_byte(writer, (uint8_t)number);
}

/* The sign moves to the lowest bit, so that a small negative number is short too. */
void aot_write_signed(AotWriter *writer, int64_t number)
{
    aot_write_number(writer, (uint64_t)number << 1 ^ (uint64_t)(number >> 63));
}

void aot_write_key(AotWriter *writer, AotKey key)
{
    aot_write_bytes(writer, &key, sizeof key);
}

void aot_write_text(AotWriter *writer, const char *text)
{
    aot_write_bytes(writer, text, strlen(text) + 1);
}

uint64_t aot_read_long_number(AotReader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->at != reader->end; shift += DIGIT_BITS) {
        uint8_t digit = *reader->at++;
        number |= (uint64_t)(digit % MORE_DIGITS) << shift;
        if (digit < MORE_DIGITS)
            return number;
    }
    return aot_reader_fail(reader);
}

uint32_t aot_read_count(AotReader *reader, size_t least_size)
{
    uint64_t count = aot_read_number(reader);
    return count <= aot_reader_left(reader) / least_size ? (uint32_t)count : aot_reader_fail(reader);
}

int64_t aot_read_signed(AotReader *reader)
{
    uint64_t number = aot_read_number(reader);
    return (int64_t)(number >> 1 ^ -(number & 1));
}

const uint8_t *aot_read_bytes(AotReader *reader, size_t size)
{
    if (size > aot_reader_left(reader))
        aot_reader_fail(reader);
    if (reader->has_failed)
        return NULL;
    reader->at += size;
    return reader->at - size;
}

AotKey aot_read_key(AotReader *reader)
{
    AotKey key = {};
    const uint8_t *bytes = aot_read_bytes(reader, sizeof key);
    if (bytes)
        memcpy(&key, bytes, sizeof key);
    return key;
}

const char *aot_read_text(AotReader *reader)
{
    size_t left = aot_reader_left(reader);
    size_t length = left ? strnlen((const char *)reader->at, left) : 0;
    return (const char *)aot_read_bytes(reader, length + 1) ?: "";
}
