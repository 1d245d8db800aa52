#include "classfile/attribute.h"

#include <string.h>

static const struct {
    char spelling[37];
    uint8_t length;
    uint8_t first_version;
} kinds[ATTRIBUTE_KIND_COUNT] = {
#define X(name, text, version) [ATTRIBUTE_##name] = {text, sizeof(text) - 1, version},
    ATTRIBUTE_KINDS(X)
#undef X
};

static bool names_kind(const ClassFile *file, Utf8 name, AttributeKind kind)
{
    return name.length == kinds[kind].length && file->major_version >= kinds[kind].first_version &&
           memcmp(name.text, kinds[kind].spelling, name.length) == 0;
}

static bool cursor_is_at(const ClassFile *file, const AttributeCursor *cursor, AttributeKind kind)
{
    return names_kind(file, constant_utf8(file, cursor->name_index), kind);
}

AttributeKind attribute_kind(const ClassFile *file, uint32_t name_index)
{
    Utf8 name = constant_utf8(file, name_index);
    for (AttributeKind kind = ATTRIBUTE_UNKNOWN + 1; kind < ATTRIBUTE_KIND_COUNT; kind++)
        if (names_kind(file, name, kind))
            return kind;
    return ATTRIBUTE_UNKNOWN;
}

const char *attribute_spelling(AttributeKind kind)
{
    return kinds[kind].spelling;
}

Attribute attribute_find(const ClassFile *file, Attributes owner, AttributeKind kind)
{
    for (AttributeCursor cursor = attribute_cursor(file, owner); attribute_next(&cursor);)
        if (cursor_is_at(file, &cursor, kind))
            return cursor.body;
    return (Attribute){0};
}

uint16_t attribute_index(const ClassFile *file, Attributes owner, AttributeKind kind)
{
    Attribute attribute = attribute_find(file, owner, kind);
    return attribute.bytes ? read_u16(attribute.bytes) : 0;
}

const Symbol *attribute_source_file(const ClassFile *file)
{
    uint16_t index = attribute_index(file, file->attributes, ATTRIBUTE_SOURCE_FILE);
    return index ? constant_symbol(file, index) : NULL;
}

IndexList attribute_classes(const ClassFile *file, Attributes owner, AttributeKind kind)
{
    Attribute attribute = attribute_find(file, owner, kind);
    return attribute.bytes ? (IndexList){attribute.bytes + 2, read_u16(attribute.bytes)} : (IndexList){0};
}

IndexList attribute_inner_classes(const ClassFile *file)
{
    return attribute_classes(file, file->attributes, ATTRIBUTE_INNER_CLASSES);
}

InnerClass attribute_inner_class(const ClassFile *file, IndexList table, uint32_t row)
{
    ASSERT(row < table.count);
    const uint8_t *at = table.bytes + (size_t)8 * row;
    uint16_t access = read_u16(at + 6) & ACC_INNER_CLASS_FLAGS;
    if (access & ACC_INTERFACE && file->major_version < JAVA_6)
        access |= ACC_ABSTRACT;
    return (InnerClass){read_u16(at), read_u16(at + 2), read_u16(at + 4), access};
}

bool attribute_own_inner_class(const ClassFile *file, InnerClass *row)
{
    const Symbol *own_name = class_file_name(file);
    IndexList table = attribute_inner_classes(file);
    for (uint32_t i = 0; i < table.count; i++) {
        *row = attribute_inner_class(file, table, i);
        if (utf8_is(constant_utf8(file, constant_text_index(file, row->inner_class)), own_name->text))
            return true;
    }
    return false;
}

EnclosingMethod attribute_enclosing_method(const ClassFile *file)
{
    Attribute attribute = attribute_find(file, file->attributes, ATTRIBUTE_ENCLOSING_METHOD);
    if (!attribute.bytes)
        return (EnclosingMethod){0};
    uint16_t method = read_u16(attribute.bytes + 2);
    if (!method)
        return (EnclosingMethod){.class_index = read_u16(attribute.bytes)};
    const uint8_t *name_and_type = constant_body(file, method);
    return (EnclosingMethod){read_u16(attribute.bytes), read_u16(name_and_type), read_u16(name_and_type + 2)};
}

const RecordComponentInfo *attribute_record_components(Arena *arena, const ClassFile *file, uint32_t *count)
{
    IndexList table = attribute_classes(file, file->attributes, ATTRIBUTE_RECORD);
    *count = table.count;
    if (!table.bytes)
        return NULL;
    RecordComponentInfo *components = ARENA_ARRAY(arena, RecordComponentInfo, table.count);
    const uint8_t *at = table.bytes;
    for (uint32_t i = 0; i < table.count; i++) {
        Attributes attributes = {(uint32_t)(at + 4 - file->bytes)};
        components[i] = (RecordComponentInfo){read_u16(at), read_u16(at + 2), attributes};
        AttributeCursor cursor = attribute_cursor(file, attributes);
        while (attribute_next(&cursor))
            continue;
        at = cursor.next;
    }
    return components;
}

IndexList attribute_method_parameters(const ClassFile *file, const MethodInfo *method)
{
    Attribute attribute = attribute_find(file, method->attributes, ATTRIBUTE_METHOD_PARAMETERS);
    return attribute.bytes ? (IndexList){attribute.bytes + 1, 2U * attribute.bytes[0]} : (IndexList){0};
}

Bytecode attribute_bare_code(const ClassFile *file, const MethodInfo *method)
{
    ASSERT(method->code_offset);
    const uint8_t *at = file->bytes + method->code_offset;
    return (Bytecode){.bytes = at + 8,
                      .length = read_u32(at + 4),
                      .max_locals = read_u16(at + 2),
                      .max_stack = read_u16(at)};
}

Bytecode attribute_code(Arena *arena, const ClassFile *file, const MethodInfo *method)
{
    Bytecode code = attribute_bare_code(file, method);
    code.handler_count = read_u16(code.bytes + code.length);
    if (code.handler_count == 0)
        return code;
    ExceptionHandler *handlers = ARENA_ARRAY(arena, ExceptionHandler, code.handler_count);
    const uint8_t *at = code.bytes + code.length + 2;
    for (uint32_t i = 0; i < code.handler_count; i++, at += HANDLER_SIZE)
        handlers[i] = (ExceptionHandler){read_u16(at), read_u16(at + 2), read_u16(at + 4), read_u16(at + 6)};
    code.handlers = handlers;
    return code;
}

Attributes attribute_code_attributes(const ClassFile *file, const MethodInfo *method)
{
    Bytecode code = attribute_bare_code(file, method);
    const uint8_t *table = code.bytes + code.length;
    return (Attributes){(uint32_t)(table - file->bytes) + 2 + HANDLER_SIZE * read_u16(table)};
}

/* There may be several tables, in any order. As on the stock JVM, the first row that starts exactly at `bci`
 * wins. Failing that, the nearest start below it does, and of several such rows the last. */
int attribute_line_number(const ClassFile *file, const MethodInfo *method, uint32_t bci)
{
    int line = -1;
    uint32_t nearest = 0;
    AttributeCursor cursor = attribute_cursor(file, attribute_code_attributes(file, method));
    while (attribute_next(&cursor)) {
        if (!cursor_is_at(file, &cursor, ATTRIBUTE_LINE_NUMBER_TABLE))
            continue;
        for (const uint8_t *row = cursor.body.bytes + 2; row < cursor.next; row += LINE_SIZE) {
            uint32_t start = read_u16(row);
            if (start == bci)
                return read_u16(row + 2);
            if (start < bci && start >= nearest) {
                nearest = start;
                line = read_u16(row + 2);
            }
        }
    }
    return line;
}

uint16_t attribute_local_name(const ClassFile *file, const MethodInfo *method, uint32_t slot, uint32_t bci)
{
    AttributeCursor cursor = attribute_cursor(file, attribute_code_attributes(file, method));
    while (attribute_next(&cursor)) {
        if (!cursor_is_at(file, &cursor, ATTRIBUTE_LOCAL_VARIABLE_TABLE))
            continue;
        for (const uint8_t *row = cursor.body.bytes + 2; row < cursor.next; row += LOCAL_VARIABLE_SIZE)
            if (read_u16(row + 8) == slot && bci - read_u16(row) <= read_u16(row + 2))
                return read_u16(row + 4);
    }
    return 0;
}
