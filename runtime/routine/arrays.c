/* Comparing, hashing, copying and filling arrays. */
#include "runtime/model/known.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/routine/search.h"

VECTOR_INLINE int64_t mismatch(Object *one, int32_t from, Object *other, int32_t other_from, int32_t count)
{
    Search search = {.sought = DIFFERENCE, byte_span(one, from, count), byte_span(other, other_from, count)};
    return index_of_match(search, 0, count, 0, one, other);
}

DEFINE_SHORT_FIRST(routine_byte_ranges_mismatch,
                   (Object * one, int32_t from, Object *other, int32_t other_from, int32_t count),
                   (one, from, other, other_from, count), fits_vector(count),
                   mismatch(one, from, other, other_from, count))
DEFINE_SHORT_FIRST(routine_bytes_mismatch, (Object * one, Object *other, int32_t count), (one, other, count),
                   fits_vector(count), mismatch(one, 0, other, 0, count))

/* ArraysSupport.vectorizedMismatch. Its callers vouch for the offsets, as for Unsafe. With no mismatch it
 * returns the complement of the number of elements left unchecked, which here is ~0. Memory outside the heap
 * is declined: the vector loads may pass the data's end (see vectors.h), and a mapped file may fault. */
VECTOR_CODE int64_t routine_any_mismatch(Object *one, int64_t offset, Object *other, int64_t other_offset,
                                         int32_t count, int32_t shift)
{
    if (!one || !other || count < 0)
        return ROUTINE_DECLINED;
    Search search = {.sought = DIFFERENCE, (char *)one + offset, (char *)other + other_offset};
    return index_of_match(search, 0, count, (unsigned)shift, one, other);
}

/* The hash of eight letters, the first of them in the lowest byte. */
ALWAYS_INLINE uint32_t hash_eight(uint64_t letters)
{
    uint64_t pairs = (letters & 0x00ff00ff00ff00ff) * 31 + (letters >> 8 & 0x00ff00ff00ff00ff);
    uint64_t fours = (pairs & 0x0000ffff0000ffff) * (31UL * 31) + (pairs >> 16 & 0x0000ffff0000ffff);
    return (uint32_t)fours * (31 * 31 * 31 * 31) + (uint32_t)(fours >> 32);
}

/* A string is mostly hashed just after it is made. Only loads of whole words can then take their data from
 * the stores that made it. The last word is shifted up, since zeros before its letters add nothing. */
VECTOR_INLINE int32_t hash_string(uint32_t zero, const uint8_t *letters, size_t count)
{
    enum { WORD = sizeof(uint64_t) };
    if (count - 1 >= 2UL * WORD)
        return hash_latin1(zero, letters, count);
    static const uint32_t weights[2 * WORD + 1] = {[WORD + 1] = 31, 0x3c1,      0x745f,     0xe1781,
                                                   0x1b4d89f,       0x34e63b41, 0x67e12cdf, 0x94446f01};
    uint64_t first, last;
    memcpy(&first, letters, WORD);
    memcpy(&last, letters + ((count - 1) & WORD), WORD);
    return (int32_t)(hash_eight(first) * weights[count] + hash_eight(last << (-count * 8 & 63)));
}

/* `per_item` elements of the array make one `Type`. */
#define DEFINE_ARRAY_HASH(name, hash, Type, per_item, first, if_null)                  \
    VECTOR_INLINE int64_t name##_of(Object *array)                                     \
    {                                                                                  \
        if (!array)                                                                    \
            return if_null;                                                            \
        size_t count = (uint32_t)array_length(array) / (per_item);                     \
        return BOUNDED(count, hash(first, ARRAY_ELEMENTS(Type, array), count), array); \
    }                                                                                  \
    DEFINE_SHORT_FIRST(name, (Object * array), (array), is_short_array(array), name##_of(array))

DEFINE_ARRAY_HASH(routine_latin1_hash_code, hash_string, uint8_t, 1, 0, ROUTINE_DECLINED)
DEFINE_ARRAY_HASH(routine_utf16_hash_code, hash_chars, uint16_t, 2, 0, ROUTINE_DECLINED)
DEFINE_ARRAY_HASH(routine_bytes_hash_code, hash_bytes, int8_t, 1, 1, 0)
DEFINE_ARRAY_HASH(routine_chars_hash_code, hash_chars, uint16_t, 1, 1, 0)
DEFINE_ARRAY_HASH(routine_ints_hash_code, hash_ints, uint32_t, 1, 1, 0)

/* ArraysSupport.vectorizedHashCode. Its `type` is a code of the newarray instruction, but TYPE_BOOLEAN stands
 * for unsigned bytes, and chars may also lie in a byte[]. */
VECTOR_INLINE int64_t hash_range(Object *array, int32_t from, int32_t count, uint32_t hash, int32_t type)
{
    if (!array || type < TYPE_BOOLEAN || type > TYPE_INT)
        return ROUTINE_DECLINED;
    bool is_bytes = object_class(array) == known_primitive_arrays[TYPE_BYTE];
    bool fits_type = type == TYPE_BOOLEAN ? is_bytes
                                          : object_class(array) == known_primitive_arrays[type] ||
                                                (type == TYPE_CHAR && is_bytes);
    unsigned shift = type == TYPE_INT ? 2 : type == TYPE_CHAR || type == TYPE_SHORT;
    const void *items = fits_type ? span(array, is_bytes ? 0 : shift, shift, from, count) : NULL;
    if (!items)
        return ROUTINE_DECLINED;
    switch (type) {
    case TYPE_BOOLEAN: return BOUNDED(count, hash_latin1(hash, items, (size_t)count), array);
    case TYPE_BYTE: return BOUNDED(count, hash_bytes(hash, items, (size_t)count), array);
    case TYPE_CHAR: return BOUNDED(count, hash_chars(hash, items, (size_t)count), array);
    case TYPE_SHORT: return BOUNDED(count, hash_shorts(hash, items, (size_t)count), array);
    case TYPE_INT: return BOUNDED(count, hash_ints(hash, items, (size_t)count), array);
    default: return ROUTINE_DECLINED;
    }
}

DEFINE_SHORT_FIRST(routine_any_hash_code,
                   (Object * array, int32_t from, int32_t count, uint32_t hash, int32_t type),
                   (array, from, count, hash, type), fits_vector(count),
                   hash_range(array, from, count, hash, type))

VECTOR_INLINE int64_t fill_elements(Object *array, int32_t from, int32_t end, uint64_t value)
{
    static const uint64_t repeaters[] = {0x0101010101010101, 0x0001000100010001, 0x0000000100000001, 1};
    unsigned shift = array ? object_shape(array)->element_shift & 3 : 0;
    uint8_t *start = span(array, shift, shift, from, end - from);
    if (!start)
        return ROUTINE_DECLINED;
    /* Bytecode may pass any int for a boolean, of which bastore keeps one bit. */
    if (object_class(array) == known_primitive_arrays[TYPE_BOOLEAN])
        value &= 1;
    uint64_t pattern = (value & UINT64_MAX >> (64 - (8 << shift))) * repeaters[shift];
    size_t size = (size_t)(end - from) << shift;
    return BOUNDED(size, fill_with(start, size, pattern), array);
}

DEFINE_SHORT_FIRST(routine_fill_range, (Object * array, int32_t from, int32_t end, uint64_t value),
                   (array, from, end, value), fits_vector(end - from), fill_elements(array, from, end, value))
DEFINE_SHORT_FIRST(routine_fill, (Object * array, uint64_t value), (array, value), is_short_array(array),
                   fill_elements(array, 0, array ? array_length(array) : 0, value))

/* The library's copy would be zeroed first. */
ALWAYS_INLINE int64_t copy_as(Class *class, const Object *original, int32_t from, int32_t end)
{
    if ((uint32_t)from > (uint32_t)array_length(original) || end < from)
        return ROUTINE_DECLINED;
    Object *copy = allocate_copy_at_once(machine_java_thread(), class, end - from, original, from);
    return copy ? (intptr_t)copy : ROUTINE_DECLINED;
}

int64_t routine_copy_of_range(Object *original, int32_t from, int32_t end)
{
    return original ? copy_as(object_class(original), original, from, end) : ROUTINE_DECLINED;
}

int64_t routine_copy_of(Object *original, int32_t length)
{
    return routine_copy_of_range(original, 0, length);
}

/* As in toArray(new String[0]). The elements are checked in the copy, where no other thread can change them.
 */
static int64_t copy_checked(Class *class, Object *original, int32_t from, int32_t end)
{
    int64_t copy = copy_as(class, original, from, end);
    size_t count = (size_t)(end - from);
    return copy != ROUTINE_DECLINED &&
                   array_count_instances(class->component, ARRAY_ELEMENTS(HeapRef, copy), count) == count
               ? copy
               : ROUTINE_DECLINED;
}

int64_t routine_copy_of_range_as(Object *original, int32_t from, int32_t end, Object *mirror)
{
    Class *class = original && mirror ? class_of_mirror(mirror) : NULL;
    if (!class || class->shape.kind != SHAPE_OBJECT_ARRAY)
        return ROUTINE_DECLINED;
    bool accepts_all = class == object_class(original) || class_is_subtype(object_class(original), class);
    return accepts_all ? copy_as(class, original, from, end) : copy_checked(class, original, from, end);
}

int64_t routine_copy_of_as(Object *original, int32_t length, Object *mirror)
{
    return routine_copy_of_range_as(original, 0, length, mirror);
}
