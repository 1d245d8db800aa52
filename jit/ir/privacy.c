#include "jit/ir/privacy.h"

#include "base/text.h"
#include "classfile/class_file.h"
#include "jit/ir/transcript.h"
#include "runtime/model/loader.h"

#include <endian.h>

enum {
    LEAST_PRIVATE = 1 << 8,
    LEAST_PRIVATE_IN_LIBRARY = 1 << 16,
    /* A smaller integer is likely to be a size, a bound or a divisor, and code gains much from knowing it. A
     * larger one is more often a hash or a seed, which costs a load at most. */
    LEAST_WITHHELD = 1 << 24,
};

static bool file_has(const ClassVersion *version, const void *bytes, size_t size)
{
    return memmem(version->file->bytes, version->file->length, bytes, size);
}

static bool is_in_class_files(const Compilation *compilation, const void *bytes, size_t size)
{
    const ClassVersion *searched = compilation->method->version;
    bool is_found = file_has(searched, bytes, size);
    /* The newest bodies are the likeliest, and neighbours often share their class. */
    for (uint32_t i = compilation->bodies.count; !is_found && i--;) {
        const ClassVersion *version = compilation->bodies.at[i]->version;
        is_found = version != searched && file_has(version, bytes, size);
        searched = version;
    }
    return is_found;
}

/* As the operand of a sipush, or as an entry of the constant pool. */
static bool is_literal(const Compilation *compilation, const Field *field, int64_t bits)
{
    bool is_wide = field->type == TYPE_LONG || field->type == TYPE_DOUBLE,
         is_short = !is_wide && field->type != TYPE_FLOAT && bits == (int16_t)bits;
    uint8_t lead = is_short                     ? OP_SIPUSH
                   : field->type == TYPE_LONG   ? CONSTANT_LONG
                   : field->type == TYPE_DOUBLE ? CONSTANT_DOUBLE
                   : field->type == TYPE_FLOAT  ? CONSTANT_FLOAT
                                                : CONSTANT_INTEGER;
    size_t width = is_short ? sizeof(int16_t) : is_wide ? sizeof(int64_t) : sizeof(int32_t);
    uint64_t big_endian = htobe64((uint64_t)bits << 8 * (sizeof bits - width));
    uint8_t literal[1 + sizeof bits] = {lead};
    memcpy(literal + 1, &big_endian, width);
    return file_has(&field->holder->first_version, literal, 1 + width) ||
           is_in_class_files(compilation, literal, 1 + width);
}

static bool is_below(int64_t number, int64_t limit)
{
    return -limit < number && number < limit;
}

static bool is_bit_or_mask(uint64_t bits)
{
    return (bits & (bits - 1)) == 0 || (bits & (bits + 1)) == 0;
}

static bool withhold(const Compilation *compilation)
{
    compilation->transcript->lacks_data = true;
    return false;
}

bool privacy_admits_number(Compilation *compilation, const Field *field, int64_t bits)
{
    if (!compilation->transcript)
        return true;
    bool is_of_library = field->access & ACC_STATIC && loader_is_boot(field->holder->loader);
    if (is_below(bits, is_of_library ? LEAST_PRIVATE_IN_LIBRARY : LEAST_PRIVATE) ||
        is_bit_or_mask((uint64_t)bits) || is_literal(compilation, field, bits))
        return true;
    /* A foreign function is called directly only if its segment's address is known. */
    if (!is_below(bits, LEAST_WITHHELD) && !text_after(field->holder->name->text, "jdk/internal/foreign/"))
        return withhold(compilation);
    privacy_note_data(compilation);
    return true;
}

bool privacy_admits_text(const Compilation *compilation, const Object *array)
{
    return !compilation->transcript ||
           is_in_class_files(compilation, ARRAY_ELEMENTS(char, array), (size_t)array_length(array)) ||
           withhold(compilation);
}

void privacy_note_data(Compilation *compilation)
{
    if (compilation->transcript)
        compilation->transcript->holds_data = true;
}
