/* Indexes a class file that is known to be well formed: format.c has checked it, or it is trusted. */
#include "classfile/class_file.h"
#include "classfile/annotation.h"
#include "classfile/format.h"

const uint8_t format_constant_sizes[CONSTANT_PACKAGE + 1] = {
    [CONSTANT_UTF8] = 3,           [CONSTANT_INTEGER] = 5,
    [CONSTANT_FLOAT] = 5,          [CONSTANT_LONG] = 9,
    [CONSTANT_DOUBLE] = 9,         [CONSTANT_CLASS] = 3,
    [CONSTANT_STRING] = 3,         [CONSTANT_FIELDREF] = 5,
    [CONSTANT_METHODREF] = 5,      [CONSTANT_INTERFACE_METHODREF] = 5,
    [CONSTANT_NAME_AND_TYPE] = 5,  [CONSTANT_METHOD_HANDLE] = 4,
    [CONSTANT_METHOD_TYPE] = 3,    [CONSTANT_DYNAMIC] = 5,
    [CONSTANT_INVOKE_DYNAMIC] = 5, [CONSTANT_MODULE] = 3,
    [CONSTANT_PACKAGE] = 3,
};

/* Bytes ahead in the constant pool: see index_pool. Chosen, not measured. */
enum { PREFETCH_DISTANCE = 1024 };

typedef struct ClassFileParser {
    Arena *arena;
    ClassFile *file;
    const uint8_t *at;
    uint16_t honoured_annotations;
} ClassFileParser;

static uint16_t next_u16(ClassFileParser *parser)
{
    parser->at += 2;
    return read_u16(parser->at - 2);
}

static uint32_t offset_of(const ClassFileParser *parser, const uint8_t *at)
{
    return (uint32_t)(at - parser->file->bytes);
}

uint32_t *format_start_pool(Arena *arena, ClassFile *file)
{
    file->major_version = read_u16(file->bytes + 6);
    file->constant_count = read_u16(file->bytes + 8);
    uint32_t *offsets = ARENA_ARRAY(arena, uint32_t, file->constant_count);
    file->constant_offsets = offsets;
    file->symbols = ARENA_ARRAY(arena, _Atomic(const Symbol *), file->constant_count);
    return offsets;
}

/* Returns the offset of the pool's end. */
static uint32_t index_pool(Arena *arena, ClassFile *file)
{
    uint32_t *offsets = format_start_pool(arena, file);
    const uint8_t *bytes = file->bytes;
    uint32_t offset = FIRST_CONSTANT_OFFSET;
    for (uint32_t index = 1, count = file->constant_count; index < count; index++) {
        /* Each entry's place depends on the one before, and the module image's bytes are seldom in the
         * cache. */
        __builtin_prefetch(bytes + offset + PREFETCH_DISTANCE);
        offsets[index] = offset;
        ConstantTag tag = bytes[offset];
        offset += format_constant_sizes[tag] + (tag == CONSTANT_UTF8 ? read_u16(bytes + offset + 1) : 0);
        index += tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE;
    }
    return offset;
}

/* What parsing keeps of an owner's attributes. */
typedef struct Found {
    Attributes all;
    const uint8_t *wanted; /* a body, or NULL */
    uint16_t annotations;
} Found;

ALWAYS_INLINE Found scan_attributes(ClassFileParser *parser, const char *wanted)
{
    const ClassFile *file = parser->file;
    Found found = {.all = {offset_of(parser, parser->at)}};
    AttributeCursor cursor = attribute_cursor(file, found.all);
    while (attribute_next(&cursor)) {
        Utf8 name = constant_utf8(file, cursor.name_index);
        if (utf8_is(name, wanted))
            found.wanted = cursor.body.bytes;
        else if (parser->honoured_annotations && utf8_is(name, "RuntimeVisibleAnnotations"))
            found.annotations = annotations_for_vm(file, cursor.body) & parser->honoured_annotations;
    }
    parser->at = cursor.next;
    return found;
}

static FieldInfo parse_field(ClassFileParser *parser)
{
    FieldInfo field = {.access = next_u16(parser) & ACC_FIELD_FLAGS};
    field.name_index = next_u16(parser);
    field.descriptor_index = next_u16(parser);
    Found found = scan_attributes(parser, "ConstantValue");
    field.attributes = found.all;
    field.annotations = found.annotations;
    if (found.wanted && field.access & ACC_STATIC)
        field.constant_value = read_u16(found.wanted);
    return field;
}

static MethodInfo parse_method(ClassFileParser *parser)
{
    MethodInfo method = {.access = next_u16(parser) & ACC_METHOD_FLAGS};
    method.name_index = next_u16(parser);
    method.descriptor_index = next_u16(parser);
    if (utf8_is(constant_utf8(parser->file, method.name_index), "<clinit>"))
        method.access = ACC_STATIC;
    Found found = scan_attributes(parser, "Code");
    method.attributes = found.all;
    method.annotations = found.annotations;
    if (found.wanted)
        method.code_offset = offset_of(parser, found.wanted);
    return method;
}

static void parse_members(ClassFileParser *parser)
{
    ClassFile *file = parser->file;
    file->field_count = next_u16(parser);
    FieldInfo *fields = ARENA_ARRAY(parser->arena, FieldInfo, file->field_count);
    for (uint32_t i = 0; i < file->field_count; i++)
        fields[i] = parse_field(parser);
    file->fields = fields;

    file->method_count = next_u16(parser);
    MethodInfo *methods = ARENA_ARRAY(parser->arena, MethodInfo, file->method_count);
    for (uint32_t i = 0; i < file->method_count; i++)
        methods[i] = parse_method(parser);
    file->methods = methods;
}

static void index_bootstrap_methods(ClassFileParser *parser, const uint8_t *table)
{
    ClassFile *file = parser->file;
    file->bootstrap_count = read_u16(table);
    uint32_t *offsets = ARENA_ARRAY(parser->arena, uint32_t, file->bootstrap_count);
    uint32_t offset = offset_of(parser, table + 2);
    for (uint32_t i = 0; i < file->bootstrap_count; i++) {
        offsets[i] = offset;
        offset += 4 + 2U * read_u16(file->bytes + offset + 2);
    }
    file->bootstrap_offsets = offsets;
}

static void parse_after_pool(ClassFileParser *parser)
{
    ClassFile *file = parser->file;
    file->access = next_u16(parser) & ACC_CLASS_FLAGS;
    if (file->access & ACC_INTERFACE)
        file->access |= ACC_ABSTRACT; /* which files before JAVA_6 may leave out */
    file->this_class = next_u16(parser);
    file->super_class = next_u16(parser);
    file->interface_count = next_u16(parser);
    file->interfaces_offset = offset_of(parser, parser->at);
    parser->at += (size_t)2 * file->interface_count;
    parse_members(parser);

    Found found = scan_attributes(parser, "BootstrapMethods");
    file->attributes = found.all;
    file->annotations = found.annotations;
    if (found.wanted && file->major_version >= JAVA_7)
        index_bootstrap_methods(parser, found.wanted);
}

const ClassFile *class_file_parse(Arena *arena, const uint8_t *bytes, size_t length,
                                  const ParseOptions *options, ParseError *error)
{
    ClassFile *file = ARENA_NEW(arena, ClassFile);
    file->bytes = bytes;
    file->length = (uint32_t)MIN(length, (size_t)UINT32_MAX);
    file->is_permanent = options->is_permanent;
    file->is_trusted = options->is_trusted;
    uint32_t pool_end =
        options->is_trusted ? index_pool(arena, file) : format_check(arena, file, options, error);
    if (!pool_end) {
        class_file_release(file);
        return NULL;
    }
    parse_after_pool(&(ClassFileParser){arena, file, bytes + pool_end, options->honoured_annotations});
    return file;
}

void class_file_release(const ClassFile *file)
{
    for (uint32_t index = 0; index < file->constant_count; index++)
        if (file->symbols[index])
            symbol_release(file->symbols[index]);
}

const Symbol *class_file_intern_constant(const ClassFile *file, uint32_t index)
{
    Utf8 utf8 = constant_utf8(file, index);
    if (file->is_permanent) {
        /* Racing threads store the same pointer. This pairs with the acquire in constant_symbol. */
        const Symbol *symbol = symbol_intern_permanent(utf8.text, utf8.length);
        atomic_store_explicit(&file->symbols[index], symbol, memory_order_release);
        return symbol;
    }
    const Symbol *symbol = symbol_intern(utf8.text, utf8.length);
    if (atomic_exchange(&file->symbols[index], symbol))
        symbol_release(symbol);
    return symbol;
}
