#include "runtime/object/java_string.h"

#include "base/c_heap.h"
#include "base/flags.h"
#include "base/text.h"
#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"

/* String.coder, which is also log2 of a character's size. */
enum : uint8_t { CODER_LATIN1, CODER_UTF16 };

/* The caller fills in string_bytes before its next safepoint. */
static Object *allocate_string(Thread *thread, size_t length, uint8_t coder)
{
    if (length > (size_t)INT32_MAX >> coder) {
        exception_throw_out_of_memory(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    HANDLE_SCOPE(thread);
    Class *bytes = known_primitive_arrays[TYPE_BYTE];
    Handle value = handle_new(thread, allocate_array(thread, bytes, (int32_t)(length << coder)));
    Object *string = handle_get(value) ? allocate_instance(thread, known_classes[KNOWN_String]) : NULL;
    if (string) {
        KNOWN_STORE(thread, string, String_value, handle_get(value));
        KNOWN_FIELD(uint8_t, string, String_coder) = coder;
    }
    return string;
}

static uint8_t *string_bytes(const Object *string)
{
    return ARRAY_ELEMENTS(uint8_t, KNOWN_REF(string, String_value));
}

Object *java_string_from_utf16(Thread *thread, const uint16_t *chars, size_t length)
{
    uint16_t all_bits = 0;
    for (size_t i = 0; i < length; i++)
        all_bits |= chars[i];
    uint8_t coder = all_bits > UINT8_MAX || !flags.CompactStrings ? CODER_UTF16 : CODER_LATIN1;
    Object *string = allocate_string(thread, length, coder);
    if (!string)
        return NULL;
    uint8_t *bytes = string_bytes(string);
    if (coder == CODER_UTF16)
        memcpy(bytes, chars, length * sizeof *chars);
    else
        for (size_t i = 0; i < length; i++)
            bytes[i] = (uint8_t)chars[i];
    return string;
}

static bool is_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Native code often passes standard UTF-8, or none at all. So a four-byte form is taken too, and a byte that
 * starts no sequence stands for itself. `chars` has room for one for each byte. */
static size_t decode_utf8(const uint8_t *text, uint16_t *chars)
{
    size_t count = 0;
    while (*text) {
        int wanted = *text < 0xc0 || *text > 0xf4 ? 0 : *text < 0xe0 ? 1 : *text < 0xf0 ? 2 : 3;
        uint32_t point = *text & (0x3fU >> wanted);
        int taken = 0;
        for (; taken < wanted && is_continuation(text[taken + 1]); taken++)
            point = point << 6 | (text[taken + 1] & 0x3f);
        if (wanted == 0 || taken < wanted) {
            chars[count++] = *text++;
            continue;
        }
        text += taken + 1;
        if (point > UINT16_MAX) {
            chars[count++] = (uint16_t)(0xd800 + ((point - 0x10000) >> 10));
            point = 0xdc00 + (point & 0x3ff);
        }
        chars[count++] = (uint16_t)point;
    }
    return count;
}

Object *java_string_from_utf8(Thread *thread, const char *text)
{
    size_t length = strlen(text);
    uint8_t all_bits = 0;
    for (size_t i = 0; i < length; i++)
        all_bits |= (uint8_t)text[i];
    if (all_bits > INT8_MAX || !flags.CompactStrings) {
        OWNED uint16_t *chars = c_heap_resize(NULL, length + 1, sizeof *chars);
        return java_string_from_utf16(thread, chars, decode_utf8((const uint8_t *)text, chars));
    }
    Object *string = allocate_string(thread, length, CODER_LATIN1);
    if (string)
        memcpy(string_bytes(string), text, length);
    return string;
}

int32_t java_string_length(const Object *string)
{
    const Object *value = KNOWN_REF(string, String_value);
    return value ? array_length(value) >> KNOWN_FIELD(uint8_t, string, String_coder) : 0;
}

static uint16_t string_char_at(const Object *string, int32_t index)
{
    const uint8_t *bytes = string_bytes(string);
    return KNOWN_FIELD(uint8_t, string, String_coder) == CODER_UTF16 ? ((const uint16_t *)bytes)[index]
                                                                     : bytes[index];
}

static size_t encoded_size(uint16_t character)
{
    return character != 0 && character < 0x80 ? 1 : character < 0x800 ? 2 : 3;
}

/* Whether that part is stored just as modified UTF-8 would have it, as nearly all names are. */
static bool is_plain(const Object *string, int32_t start, int32_t count)
{
    if (count == 0 || KNOWN_FIELD(uint8_t, string, String_coder) == CODER_UTF16)
        return false;
    const int8_t *bytes = (const int8_t *)string_bytes(string) + start;
    bool plain = true;
    for (int32_t i = 0; i < count; i++)
        plain &= bytes[i] > 0;
    return plain;
}

size_t java_string_utf8_length(const Object *string)
{
    if (is_plain(string, 0, java_string_length(string)))
        return (size_t)java_string_length(string);
    size_t size = 0;
    for (int32_t i = 0, length = java_string_length(string); i < length; i++)
        size += encoded_size(string_char_at(string, i));
    return size;
}

void java_string_write_utf8(const Object *string, int32_t start, int32_t count, char *text)
{
    static const uint8_t leads[] = {[2] = 0xc0, [3] = 0xe0};
    if (is_plain(string, start, count)) {
        *(char *)mempcpy(text, string_bytes(string) + start, (size_t)count) = '\0';
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        uint16_t character = string_char_at(string, start + i);
        size_t size = encoded_size(character);
        for (size_t k = size - 1; k > 0; k--, character >>= 6)
            text[k] = (char)(0x80 | (character & 0x3f));
        text[0] = (char)(leads[size] | character);
        text += size;
    }
    *text = '\0';
}

char *java_string_to_utf8(const Object *string)
{
    char *text = c_heap_resize(NULL, java_string_utf8_length(string) + 1, 1);
    java_string_write_utf8(string, 0, java_string_length(string), text);
    return text;
}
