/* classfile/attribute.h: attributes (JVMS 4.7), decoded from the class's bytes at each call.
 *
 * Any thread may call. An attribute that is newer than the file's version counts as absent.
 */
#pragma once
#include "classfile/bytecode.h"
#include "classfile/class_file.h"

// clang-format off
/* name, spelling, first version */
#define ATTRIBUTE_KINDS(X) \
    X(CODE, "Code", JAVA_1) \
    X(CONSTANT_VALUE, "ConstantValue", JAVA_1) \
    X(EXCEPTIONS, "Exceptions", JAVA_1) \
    X(SOURCE_FILE, "SourceFile", JAVA_1) \
    X(SOURCE_DEBUG_EXTENSION, "SourceDebugExtension", JAVA_1) \
    X(LINE_NUMBER_TABLE, "LineNumberTable", JAVA_1) \
    X(LOCAL_VARIABLE_TABLE, "LocalVariableTable", JAVA_1) \
    X(INNER_CLASSES, "InnerClasses", JAVA_1) \
    X(SYNTHETIC, "Synthetic", JAVA_1) \
    X(DEPRECATED, "Deprecated", JAVA_1) \
    X(METHOD_PARAMETERS, "MethodParameters", JAVA_1) \
    X(ENCLOSING_METHOD, "EnclosingMethod", JAVA_5) \
    X(SIGNATURE, "Signature", JAVA_5) \
    X(LOCAL_VARIABLE_TYPE_TABLE, "LocalVariableTypeTable", JAVA_5) \
    X(ANNOTATIONS, "RuntimeVisibleAnnotations", JAVA_5) \
    X(INVISIBLE_ANNOTATIONS, "RuntimeInvisibleAnnotations", JAVA_5) \
    X(PARAMETER_ANNOTATIONS, "RuntimeVisibleParameterAnnotations", JAVA_5) \
    X(INVISIBLE_PARAMETER_ANNOTATIONS, "RuntimeInvisibleParameterAnnotations", JAVA_5) \
    X(TYPE_ANNOTATIONS, "RuntimeVisibleTypeAnnotations", JAVA_5) \
    X(INVISIBLE_TYPE_ANNOTATIONS, "RuntimeInvisibleTypeAnnotations", JAVA_5) \
    X(ANNOTATION_DEFAULT, "AnnotationDefault", JAVA_5) \
    X(STACK_MAP_TABLE, "StackMapTable", JAVA_6) \
    X(BOOTSTRAP_METHODS, "BootstrapMethods", JAVA_7) \
    X(NEST_HOST, "NestHost", JAVA_11) \
    X(NEST_MEMBERS, "NestMembers", JAVA_11) \
    X(RECORD, "Record", JAVA_16) \
    X(PERMITTED_SUBCLASSES, "PermittedSubclasses", JAVA_17)
// clang-format on

typedef enum AttributeKind : uint8_t {
    ATTRIBUTE_UNKNOWN,
#define X(name, ...) ATTRIBUTE_##name,
    ATTRIBUTE_KINDS(X)
#undef X
        ATTRIBUTE_KIND_COUNT
} AttributeKind;

/* The kind that the Utf8 entry at `name_index` names. */
AttributeKind attribute_kind(const ClassFile *file, uint32_t name_index);
const char *attribute_spelling(AttributeKind kind);

/* Of a row of an exception table, a LineNumberTable and a LocalVariableTable. */
enum { HANDLER_SIZE = 8, LINE_SIZE = 4, LOCAL_VARIABLE_SIZE = 10 };

/* An attribute's body. */
typedef struct Attribute {
    const uint8_t *bytes; /* NULL if it is absent */
    uint32_t length;
} Attribute;

/* Steps through an owner's attributes. */
typedef struct AttributeCursor {
    const uint8_t *next; /* in the end, the first byte after them */
    uint32_t remaining;
    uint16_t name_index; /* these two are the current one's */
    Attribute body;
} AttributeCursor;

static inline AttributeCursor attribute_cursor(const ClassFile *file, Attributes owner)
{
    const uint8_t *count = file->bytes + owner.offset;
    return (AttributeCursor){.next = count + 2, .remaining = read_u16(count)};
}

static inline bool attribute_next(AttributeCursor *cursor)
{
    if (cursor->remaining == 0)
        return false;
    cursor->remaining--;
    cursor->name_index = read_u16(cursor->next);
    cursor->body = (Attribute){cursor->next + 6, read_u32(cursor->next + 2)};
    cursor->next = cursor->body.bytes + cursor->body.length;
    return true;
}

/* The first of its kind. Reflection takes the annotations' bodies as they are. */
Attribute attribute_find(const ClassFile *file, Attributes owner, AttributeKind kind);

/* The pool index that SOURCE_FILE, SIGNATURE or NEST_HOST consists of, or 0. */
uint16_t attribute_index(const ClassFile *file, Attributes owner, AttributeKind kind);

/* The name in SourceFile, or NULL. */
const Symbol *attribute_source_file(const ClassFile *file);

/* The Class entries that EXCEPTIONS, NEST_MEMBERS or PERMITTED_SUBCLASSES lists. */
IndexList attribute_classes(const ClassFile *file, Attributes owner, AttributeKind kind);

typedef struct InnerClass {
    uint16_t inner_class;
    uint16_t outer_class; /* 0 unless it is a member */
    uint16_t name_index;  /* 0 if it is anonymous */
    uint16_t access;
} InnerClass;

/* The rows of InnerClasses: a table to give to attribute_inner_class, and their number. */
IndexList attribute_inner_classes(const ClassFile *file);
InnerClass attribute_inner_class(const ClassFile *file, IndexList table, uint32_t row);

/* The row that describes the file's own class, if there is one. */
bool attribute_own_inner_class(const ClassFile *file, InnerClass *row);

typedef struct EnclosingMethod {
    uint16_t class_index;                  /* 0 if the attribute is absent */
    uint16_t name_index, descriptor_index; /* 0 in an initialiser */
} EnclosingMethod;

EnclosingMethod attribute_enclosing_method(const ClassFile *file);

typedef struct RecordComponentInfo {
    uint16_t name_index, descriptor_index;
    Attributes attributes;
} RecordComponentInfo;

/* NULL if there is no Record attribute. */
const RecordComponentInfo *attribute_record_components(Arena *arena, const ClassFile *file, uint32_t *count);

/* MethodParameters, as pairs: parameter i has its name (or 0) at 2i, and its flags at 2i + 1. The names are
 * unchecked, since reflection must report bad ones. */
IndexList attribute_method_parameters(const ClassFile *file, const MethodInfo *method);

/* The following take a method that has code, and offsets in the code as the file has it. */

/* The method's code without its handlers. Allocates nothing. */
Bytecode attribute_bare_code(const ClassFile *file, const MethodInfo *method);

/* With its handlers, which are all that goes into `arena`. It may have subroutines: see subroutine.h. */
Bytecode attribute_code(Arena *arena, const ClassFile *file, const MethodInfo *method);

Attributes attribute_code_attributes(const ClassFile *file, const MethodInfo *method);

/* -1 if unknown. */
int attribute_line_number(const ClassFile *file, const MethodInfo *method, uint32_t bci);

/* The Utf8 entry that names the local variable in `slot` at `bci`, or 0. */
uint16_t attribute_local_name(const ClassFile *file, const MethodInfo *method, uint32_t slot, uint32_t bci);
