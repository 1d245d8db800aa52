/* classfile/class_file.h: a parsed class file (JVMS 4), and readers for its constant pool.
 *
 * A ClassFile is an index into the class's bytes: parsing copies and interns nothing, and attributes
 * (attribute.h) are decoded when someone asks. After parsing any thread may read it; no reader fails, given
 * an index whose tag is the right one.
 */
#pragma once
#include "base/arena.h"
#include "classfile/access.h"
#include "classfile/big_endian.h"
#include "classfile/symbol.h"

typedef enum ConstantTag : uint8_t {
    CONSTANT_INVALID = 0, /* entry 0, the one after a long or double, and any index out of range */
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELDREF = 9,
    CONSTANT_METHODREF = 10,
    CONSTANT_INTERFACE_METHODREF = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} ConstantTag;

/* What a method handle does (JVMS 5.4.3.5). */
typedef enum HandleKind : uint8_t {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} HandleKind;

/* The annotations that steer the VM. Only those in ParseOptions.honoured_annotations are recorded. */
enum : uint16_t {
    ANNOTATION_CALLER_SENSITIVE = 1 << 0,
    ANNOTATION_HIDDEN = 1 << 1,
    ANNOTATION_FORCE_INLINE = 1 << 2,
    ANNOTATION_DONT_INLINE = 1 << 3,
    ANNOTATION_LAMBDA_FORM = 1 << 4, /* @LambdaForm.Compiled */
    ANNOTATION_SCOPED = 1 << 5,
    ANNOTATION_RESERVED_STACK = 1 << 6,
    ANNOTATION_CHANGES_CURRENT_THREAD = 1 << 7,
    ANNOTATION_STABLE = 1 << 8,
    ANNOTATION_CONTENDED = 1 << 9,
    ALL_ANNOTATIONS = UINT16_MAX,
};

/* The attributes of a class, member, Code attribute or record component: the offset of their count. */
typedef struct Attributes {
    uint32_t offset;
} Attributes;

typedef struct FieldInfo {
    uint16_t access;
    uint16_t name_index;
    uint16_t descriptor_index;
    uint16_t annotations;    /* ANNOTATION_* */
    uint16_t constant_value; /* of a static field: a pool index, or 0 */
    Attributes attributes;
} FieldInfo;

typedef struct MethodInfo {
    uint16_t access; /* that of <clinit> is just ACC_STATIC */
    uint16_t name_index;
    uint16_t descriptor_index;
    uint16_t annotations; /* ANNOTATION_* */
    Attributes attributes;
    uint32_t code_offset; /* of the Code attribute's body; 0 if it is abstract or native */
} MethodInfo;

typedef struct ClassFile {
    const uint8_t *bytes;
    uint32_t length;
    uint16_t major_version;
    uint16_t access;
    uint16_t annotations; /* ANNOTATION_* */
    uint16_t this_class;  /* pool indexes */
    uint16_t super_class; /* 0 only in java/lang/Object */
    uint16_t constant_count;
    uint16_t interface_count, field_count, method_count;
    bool is_permanent, is_trusted;    /* as in its ParseOptions */
    const uint32_t *constant_offsets; /* of each entry's tag; 0 for CONSTANT_INVALID */
    _Atomic(const Symbol *) *symbols; /* by pool index: the Utf8 entries that have been asked for */
    uint32_t interfaces_offset;
    const FieldInfo *fields;
    const MethodInfo *methods;
    Attributes attributes;
    uint16_t bootstrap_count;
    const uint32_t *bootstrap_offsets;
} ClassFile;

/* The first major version of each release that changed a rule. */
enum : uint16_t {
    JAVA_1 = 45,
    JAVA_4 = 48,
    JAVA_5 = 49,
    JAVA_6 = 50,
    JAVA_7 = 51,
    JAVA_8 = 52,
    JAVA_9 = 53,
    JAVA_11 = 55,
    JAVA_12 = 56,
    JAVA_16 = 60,
    JAVA_17 = 61,
    PREVIEW_MINOR_VERSION = 65535,
};

typedef struct ParseOptions {
    const char *name;   /* what it is expected to be called, with slashes, for messages; or NULL */
    bool is_trusted;    /* skip the format checks: the boot image, and classes that the JDK generates */
    bool is_permanent;  /* it is never released, so its symbols need no counting */
    bool relaxes_names; /* any text may name a class or member, as on the stock JVM when it does not verify */
    bool allows_preview; /* --enable-preview */
    uint16_t honoured_annotations;
} ParseOptions;

typedef enum ParseFailure : uint8_t {
    PARSE_CLASS_FORMAT_ERROR,
    PARSE_UNSUPPORTED_CLASS_VERSION_ERROR,
    PARSE_NO_CLASS_DEF_FOUND_ERROR, /* it describes a module */
} ParseFailure;

typedef struct ParseError {
    ParseFailure kind;
    char *message; /* the caller frees it */
} ParseError;

/* `bytes` must stay unchanged for as long as the result is used. Makes every check of JVMS 4.8 that needs
 * no other class; the caller compares the class's name with the one that it expects. On failure returns
 * NULL and fills `error`. Either way it leaves memory in `arena`, to which it keeps no pointer. */
const ClassFile *class_file_parse(Arena *arena, const uint8_t *bytes, size_t length,
                                  const ParseOptions *options, ParseError *error);

/* Gives up the file's symbols. Call it before the arena is released. */
void class_file_release(const ClassFile *file);

/* Modified UTF-8 in the class's bytes. It is not terminated, but descriptor.h never reads past the end of a
 * descriptor. */
typedef struct Utf8 {
    const char *text;
    uint32_t length;
} Utf8;

static inline bool utf8_is(Utf8 utf8, const char *text)
{
    return utf8.length == __builtin_strlen(text) && __builtin_memcmp(utf8.text, text, utf8.length) == 0;
}

/* The arguments for "%.*s". */
#define UTF8_ARGUMENTS(utf8) (int)(utf8).length, (utf8).text

static inline ConstantTag constant_tag(const ClassFile *file, uint32_t index)
{
    uint32_t offset = index < file->constant_count ? file->constant_offsets[index] : 0;
    return offset ? file->bytes[offset] : CONSTANT_INVALID;
}

/* The entry's bytes after its tag. */
static inline const uint8_t *constant_body(const ClassFile *file, uint32_t index)
{
    ASSERT(constant_tag(file, index) != CONSTANT_INVALID);
    return file->bytes + file->constant_offsets[index] + 1;
}

static inline Utf8 constant_utf8(const ClassFile *file, uint32_t index)
{
    ASSERT(constant_tag(file, index) == CONSTANT_UTF8);
    const uint8_t *body = constant_body(file, index);
    return (Utf8){(const char *)body + 2, read_u16(body)};
}

const Symbol *class_file_intern_constant(const ClassFile *file, uint32_t index);

/* A Utf8 entry as a symbol, which the file keeps alive. The same goes for every symbol that these readers
 * return. */
static inline const Symbol *constant_symbol(const ClassFile *file, uint32_t index)
{
    const Symbol *symbol = atomic_load_explicit(&file->symbols[index], memory_order_acquire);
    return LIKELY(symbol) ? symbol : class_file_intern_constant(file, index);
}

/* The bits of an Integer or Float, and of a Long or Double. */
static inline uint32_t constant_bits32(const ClassFile *file, uint32_t index)
{
    return read_u32(constant_body(file, index));
}

static inline uint64_t constant_bits64(const ClassFile *file, uint32_t index)
{
    return read_u64(constant_body(file, index));
}

/* The Utf8 entry that a Class, String or MethodType entry points to. */
static inline uint16_t constant_text_index(const ClassFile *file, uint32_t index)
{
    return read_u16(constant_body(file, index));
}

static inline const Symbol *constant_class_name(const ClassFile *file, uint32_t index)
{
    return constant_symbol(file, constant_text_index(file, index));
}

/* A Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic entry. */
typedef struct MemberRef {
    union {
        uint16_t class_index;
        uint16_t bootstrap_index; /* of the two dynamic kinds */
    };
    uint16_t name_and_type_index;
    uint16_t name_index;
    uint16_t descriptor_index;
} MemberRef;

static inline MemberRef constant_member(const ClassFile *file, uint32_t index)
{
    const uint8_t *body = constant_body(file, index);
    const uint8_t *name_and_type = constant_body(file, read_u16(body + 2));
    return (MemberRef){.class_index = read_u16(body),
                       .name_and_type_index = read_u16(body + 2),
                       .name_index = read_u16(name_and_type),
                       .descriptor_index = read_u16(name_and_type + 2)};
}

/* The descriptor of any such entry, for descriptor.h. */
static inline const char *constant_member_descriptor(const ClassFile *file, uint32_t index)
{
    return constant_utf8(file, constant_member(file, index).descriptor_index).text;
}

typedef struct HandleRef {
    HandleKind kind;
    uint16_t member_index;
} HandleRef;

static inline HandleRef constant_method_handle(const ClassFile *file, uint32_t index)
{
    const uint8_t *body = constant_body(file, index);
    return (HandleRef){body[0], read_u16(body + 1)};
}

/* A list of pool indexes in the class's bytes. */
typedef struct IndexList {
    const uint8_t *bytes; /* NULL if the attribute that would hold it is absent */
    uint32_t count;
} IndexList;

static inline uint16_t index_list_at(IndexList list, uint32_t position)
{
    ASSERT(position < list.count);
    return read_u16(list.bytes + (size_t)2 * position);
}

static inline IndexList class_file_interfaces(const ClassFile *file)
{
    return (IndexList){file->bytes + file->interfaces_offset, file->interface_count};
}

static inline const Symbol *class_file_name(const ClassFile *file)
{
    return constant_class_name(file, file->this_class);
}

typedef struct BootstrapMethod {
    uint16_t handle_index;
    IndexList arguments;
} BootstrapMethod;

static inline BootstrapMethod class_file_bootstrap(const ClassFile *file, uint32_t bootstrap_index)
{
    const uint8_t *entry = file->bytes + file->bootstrap_offsets[bootstrap_index];
    return (BootstrapMethod){read_u16(entry), {entry + 4, read_u16(entry + 2)}};
}
