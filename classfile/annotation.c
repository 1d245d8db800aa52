#include "classfile/annotation.h"

static uint16_t annotation_named(Utf8 type)
{
    // clang-format off
    return utf8_is(type, "Ljdk/internal/vm/annotation/ForceInline;") ? ANNOTATION_FORCE_INLINE
         : utf8_is(type, "Ljdk/internal/vm/annotation/Hidden;") ? ANNOTATION_HIDDEN
         : utf8_is(type, "Ljdk/internal/vm/annotation/Stable;") ? ANNOTATION_STABLE
         : utf8_is(type, "Ljdk/internal/vm/annotation/DontInline;") ? ANNOTATION_DONT_INLINE
         : utf8_is(type, "Ljdk/internal/vm/annotation/Contended;") ? ANNOTATION_CONTENDED
         : utf8_is(type, "Ljdk/internal/vm/annotation/ReservedStackAccess;") ? ANNOTATION_RESERVED_STACK
         : utf8_is(type, "Ljdk/internal/vm/annotation/ChangesCurrentThread;") ? ANNOTATION_CHANGES_CURRENT_THREAD
         : utf8_is(type, "Ljdk/internal/reflect/CallerSensitive;") ? ANNOTATION_CALLER_SENSITIVE
         : utf8_is(type, "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;") ? ANNOTATION_SCOPED
         : utf8_is(type, "Ljava/lang/invoke/LambdaForm$Compiled;") ? ANNOTATION_LAMBDA_FORM
         : 0;
    // clang-format on
}

typedef struct Reader {
    const uint8_t *at, *end;
} Reader;

enum { DEEPEST_NESTING = 64 };

/* At the end it gives zeros, which end every list. */
static uint16_t next_u16(Reader *reader)
{
    if (reader->end - reader->at < 2) {
        reader->at = reader->end;
        return 0;
    }
    reader->at += 2;
    return read_u16(reader->at - 2);
}

/* Steps over a counted list of element values (JVMS 4.7.16.1). */
static void skip_values(Reader *reader, bool are_named, int depth)
{
    if (depth > DEEPEST_NESTING)
        reader->at = reader->end;
    for (uint32_t count = next_u16(reader); count > 0; count--) {
        if (are_named)
            next_u16(reader);
        if (reader->at == reader->end)
            return;
        uint8_t tag = *reader->at++;
        if (tag != '[')
            next_u16(reader);
        if (tag == 'e')
            next_u16(reader);
        else if (tag == '[' || tag == '@')
            skip_values(reader, tag == '@', depth + 1);
    }
}

/* Reads an annotation's type, and stops before its values. */
static uint16_t next_annotation(const ClassFile *file, Reader *reader)
{
    uint16_t type = next_u16(reader);
    if (constant_tag(file, type) == CONSTANT_UTF8)
        return annotation_named(constant_utf8(file, type));
    reader->at = reader->end;
    return 0;
}

uint16_t annotations_for_vm(const ClassFile *file, Attribute body)
{
    Reader reader = {body.bytes, body.bytes + body.length};
    uint16_t found = 0;
    for (uint32_t count = next_u16(&reader); count > 0 && reader.at != reader.end; count--) {
        found |= next_annotation(file, &reader);
        skip_values(&reader, true, 0);
    }
    return found;
}

uint16_t annotation_contended_tag(const ClassFile *file, const FieldInfo *field)
{
    Attribute body = attribute_find(file, field->attributes, ATTRIBUTE_ANNOTATIONS);
    Reader reader = {body.bytes, body.bytes + body.length};
    next_u16(&reader);
    while (reader.at != reader.end && next_annotation(file, &reader) != ANNOTATION_CONTENDED)
        skip_values(&reader, true, 0);
    if (next_u16(&reader) != 1 || !next_u16(&reader) || reader.at == reader.end || *reader.at != 's')
        return 0;
    reader.at++;
    uint16_t text = next_u16(&reader);
    return constant_tag(file, text) == CONSTANT_UTF8 && constant_utf8(file, text).length ? text : 0;
}
