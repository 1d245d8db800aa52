/* classfile/format.h: the format checks of JVMS 4.8, shared by class_file.c and the format*.c files.
 *
 * The checks are one pass through the bytes that builds only the constant pool's index. They come in the
 * stock JVM's order and words, so that a file with several faults gets the same error. The first fault
 * leaves by longjmp; all memory is in arenas.
 */
#pragma once
#include "base/map.h"
#include "classfile/attribute.h"

#include <setjmp.h>

enum { FIRST_CONSTANT_OFFSET = 10 };

/* With the tag, and without a Utf8's text. 0 for a byte that is no tag. */
extern const uint8_t format_constant_sizes[CONSTANT_PACKAGE + 1];

/* Reads the versions and the pool's size, and returns constant_offsets for the caller to fill. */
uint32_t *format_start_pool(Arena *arena, ClassFile *file);

/* Checks file->bytes, and indexes the pool. Returns the offset of the pool's end, or 0 with `error` set. */
uint32_t format_check(Arena *arena, ClassFile *file, const ParseOptions *options, ParseError *error);

/* What is known of a Utf8 entry. However many places name it, its text is read once for each role. */
typedef struct TextFacts {
    bool is_class_name : 1, is_field_name : 1, is_method_name : 1;
    bool is_field_descriptor : 1, is_method_descriptor : 1, returns_void : 1;
    bool has_attribute_kind : 1;
    AttributeKind attribute_kind;
    uint16_t parameter_slots; /* at most UINT16_MAX */
} TextFacts;

typedef struct Checker {
    ClassFile *file;
    const ParseOptions *options;
    const uint8_t *at, *end;
    Utf8 class_name; /* for messages */
    uint16_t class_access;
    uint32_t bootstraps_needed;
    ConstantTag module_tag; /* the first one seen of those that only a module may have */
    TextFacts *facts;       /* by pool index */
    Arena scratch;
    ParseError *error;
    jmp_buf failure;
} Checker;

/* Ends the check with this message. */
[[noreturn]] void format_fail(Checker *checker, ParseFailure kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same for a ClassFormatError, adding " in class file NAME". */
[[noreturn]] void format_reject(Checker *checker, const char *format, ...) PRINTF_LIKE(2, 3);

#define FORMAT_REQUIRE(checker, condition, ...) \
    (LIKELY(condition) ? (void)0 : format_reject(checker, __VA_ARGS__))

static inline const uint8_t *format_take(Checker *checker, size_t size)
{
    if (UNLIKELY(size > (size_t)(checker->end - checker->at)))
        format_fail(checker, PARSE_CLASS_FORMAT_ERROR, "Truncated class file");
    checker->at += size;
    return checker->at - size;
}

static inline uint16_t format_take_u16(Checker *checker)
{
    return read_u16(format_take(checker, 2));
}

static inline uint32_t format_take_u32(Checker *checker)
{
    return read_u32(format_take(checker, 4));
}

static inline bool format_is(const Checker *checker, uint32_t index, ConstantTag tag)
{
    return constant_tag(checker->file, index) == tag;
}

/* Takes the index of an entry with `tag`. `complaint` has a %u for an index that is something else. */
#define FORMAT_TAKE_INDEX(checker, tag, complaint)                                             \
    ({                                                                                         \
        uint16_t taken_index = format_take_u16(checker);                                       \
        FORMAT_REQUIRE(checker, format_is(checker, taken_index, tag), complaint, taken_index); \
        taken_index;                                                                           \
    })

/* Adds `key`, which is not 0, to a set, and says whether it is new there. */
static inline bool format_is_new(Map *seen, uint64_t key)
{
    uint32_t before = seen->count;
    map_put(seen, key, seen);
    return seen->count != before;
}

/* format.c */
void format_check_class_flags(Checker *checker, uint16_t access);

/* format_pool.c: from the pool's first entry to its end. */
void format_check_pool(Checker *checker, uint32_t *offsets);

/* format_names.c. These take the indexes of Utf8 entries. */
bool format_is_modified_utf8(const uint8_t *bytes, uint32_t length, bool allows_overlong);
void format_check_class_name(Checker *checker, uint32_t index);
void format_check_field_name(Checker *checker, uint32_t index);
void format_check_method_name(Checker *checker, uint32_t index);
void format_check_field_descriptor(Checker *checker, uint32_t name_index, uint32_t index);
/* Returns the parameters' slots. `name_index` may be 0. */
uint32_t format_check_method_descriptor(Checker *checker, uint32_t name_index, uint32_t index);

/* format_attributes.c: each from the count of the owner's attributes to their end. */
void format_check_field_attributes(Checker *checker, uint16_t access, uint32_t descriptor_index);
void format_check_method_attributes(Checker *checker, uint16_t access, uint32_t argument_slots);
void format_check_class_attributes(Checker *checker);
