/* The attributes' checks (JVMS 4.7). Annotations are left to reflection, and stack maps to the verifier. */
#include "classfile/format.h"

#define KIND(name) (1U << ATTRIBUTE_##name)

enum : uint32_t {
    MARKERS = KIND(SYNTHETIC) | KIND(DEPRECATED),
    COMPONENT_KINDS = KIND(SIGNATURE) | KIND(ANNOTATIONS) | KIND(INVISIBLE_ANNOTATIONS) |
                      KIND(TYPE_ANNOTATIONS) | KIND(INVISIBLE_TYPE_ANNOTATIONS),
    FIELD_KINDS = COMPONENT_KINDS | MARKERS,
    METHOD_KINDS = COMPONENT_KINDS | MARKERS | KIND(CODE) | KIND(EXCEPTIONS) | KIND(METHOD_PARAMETERS) |
                   KIND(PARAMETER_ANNOTATIONS) | KIND(INVISIBLE_PARAMETER_ANNOTATIONS) |
                   KIND(ANNOTATION_DEFAULT),
    CODE_KINDS = KIND(LINE_NUMBER_TABLE) | KIND(LOCAL_VARIABLE_TABLE) | KIND(LOCAL_VARIABLE_TYPE_TABLE) |
                 KIND(STACK_MAP_TABLE),
    CLASS_KINDS = COMPONENT_KINDS | MARKERS | KIND(SOURCE_FILE) | KIND(SOURCE_DEBUG_EXTENSION) |
                  KIND(INNER_CLASSES) | KIND(ENCLOSING_METHOD) | KIND(BOOTSTRAP_METHODS) | KIND(NEST_HOST) |
                  KIND(NEST_MEMBERS) | KIND(RECORD) | KIND(PERMITTED_SUBCLASSES),
    REPEATABLE_KINDS = KIND(UNKNOWN) | MARKERS | KIND(EXCEPTIONS) | (CODE_KINDS & ~KIND(STACK_MAP_TABLE)),
};

/* A walk through one owner's attributes. The checker stands at the current one's body. */
typedef struct Walk {
    const char *owner; /* for messages */
    uint32_t known;    /* the kinds that mean something here */
    uint32_t remaining;
    uint32_t seen;
    AttributeKind kind;
    uint32_t length;
    const uint8_t *body;
} Walk;

static Walk start_walk(Checker *checker, const char *owner, uint32_t known)
{
    return (Walk){.owner = owner, .known = known, .remaining = format_take_u16(checker)};
}

static AttributeKind kind_named(Checker *checker, uint32_t index)
{
    TextFacts *facts = &checker->facts[index];
    if (!facts->has_attribute_kind) {
        facts->attribute_kind = attribute_kind(checker->file, index);
        facts->has_attribute_kind = true;
    }
    return facts->attribute_kind;
}

/* Makes the checks that are the same for every owner. */
static void check_common(Checker *checker, const Walk *walk)
{
    const char *spelling = attribute_spelling(walk->kind);
    if (1U << walk->kind & MARKERS)
        FORMAT_REQUIRE(checker, walk->length == 0, "Invalid %s %s attribute length %u", spelling, walk->owner,
                       walk->length);
    if (walk->kind == ATTRIBUTE_SIGNATURE) {
        FORMAT_REQUIRE(checker, walk->length == 2, "Wrong Signature attribute length %u", walk->length);
        FORMAT_TAKE_INDEX(checker, CONSTANT_UTF8, "Invalid constant pool index %u in Signature attribute");
    }
}

static bool advance(Checker *checker, Walk *walk)
{
    if (walk->body) {
        checker->at = walk->body;
        format_take(checker, walk->length);
    }
    if (walk->remaining-- == 0)
        return false;
    uint16_t name = format_take_u16(checker);
    walk->length = format_take_u32(checker);
    walk->body = checker->at;
    if (walk->known == CLASS_KINDS)
        FORMAT_REQUIRE(checker, format_is(checker, name, CONSTANT_UTF8),
                       "Attribute name has bad constant pool index %u", name);
    FORMAT_REQUIRE(checker, format_is(checker, name, CONSTANT_UTF8), "Invalid %s attribute name index %u",
                   walk->owner, name);
    AttributeKind kind = kind_named(checker, name);
    walk->kind = 1U << kind & walk->known ? kind : ATTRIBUTE_UNKNOWN;
    FORMAT_REQUIRE(checker, !(1U << walk->kind & walk->seen & ~REPEATABLE_KINDS), "Multiple '%s' attributes",
                   attribute_spelling(kind));
    walk->seen |= 1U << walk->kind;
    check_common(checker, walk);
    return true;
}

static bool is_used_up(const Checker *checker, const Walk *walk)
{
    return (size_t)(checker->at - walk->body) == walk->length;
}

static void check_constant_value(Checker *checker, const Walk *walk, Utf8 descriptor)
{
    FORMAT_REQUIRE(checker, walk->length == 2, "Invalid ConstantValue field attribute length %u",
                   walk->length);
    uint16_t index = format_take_u16(checker);
    FORMAT_REQUIRE(checker, index > 0 && index < checker->file->constant_count,
                   "Bad initial value index %u in ConstantValue attribute", index);
    static const ConstantTag tags[TYPE_LIMIT] = {[TYPE_INT] = CONSTANT_INTEGER,
                                                 [TYPE_LONG] = CONSTANT_LONG,
                                                 [TYPE_FLOAT] = CONSTANT_FLOAT,
                                                 [TYPE_DOUBLE] = CONSTANT_DOUBLE};
    BasicType type = descriptor_basic_types[descriptor_type(descriptor.text)].computed;
    FORMAT_REQUIRE(checker, descriptor.text[0] != '[', "Unable to set initial value %u", index);
    if (type == TYPE_OBJECT)
        FORMAT_REQUIRE(
            checker, format_is(checker, index, CONSTANT_STRING) && utf8_is(descriptor, "Ljava/lang/String;"),
            "Bad string initial value");
    else
        FORMAT_REQUIRE(checker, format_is(checker, index, tags[type]), "Inconsistent constant value type");
}

void format_check_field_attributes(Checker *checker, uint16_t access, uint32_t descriptor_index)
{
    uint32_t known = FIELD_KINDS | (access & ACC_STATIC ? KIND(CONSTANT_VALUE) : 0);
    for (Walk walk = start_walk(checker, "field", known); advance(checker, &walk);)
        if (walk.kind == ATTRIBUTE_CONSTANT_VALUE)
            check_constant_value(checker, &walk, constant_utf8(checker->file, descriptor_index));
}

static void check_handlers(Checker *checker, uint32_t code_length)
{
    size_t size = (size_t)HANDLER_SIZE * format_take_u16(checker);
    for (const uint8_t *row = format_take(checker, size); row < checker->at; row += HANDLER_SIZE) {
        FORMAT_REQUIRE(checker, read_u16(row) < read_u16(row + 2) && read_u16(row + 2) <= code_length,
                       "Illegal exception table range");
        FORMAT_REQUIRE(checker, read_u16(row + 4) < code_length, "Illegal exception table handler");
        FORMAT_REQUIRE(checker,
                       read_u16(row + 6) == 0 || format_is(checker, read_u16(row + 6), CONSTANT_CLASS),
                       "Catch type in exception table has bad constant type");
    }
}

static void check_line_numbers(Checker *checker, const Walk *walk, uint32_t code_length)
{
    uint32_t count = format_take_u16(checker);
    FORMAT_REQUIRE(checker, walk->length == 2 + 4 * count, "LineNumberTable attribute has wrong length");
    for (const uint8_t *row = format_take(checker, (size_t)4 * count); row < checker->at; row += 4)
        FORMAT_REQUIRE(checker, read_u16(row) < code_length, "Invalid pc in LineNumberTable");
}

static void check_local_variables(Checker *checker, const Walk *walk, const Bytecode *code)
{
    const char *table = attribute_spelling(walk->kind);
    size_t size = (size_t)LOCAL_VARIABLE_SIZE * format_take_u16(checker);
    FORMAT_REQUIRE(checker, walk->length == 2 + size, "%s has wrong length", table);
    for (const uint8_t *row = format_take(checker, size); row < checker->at; row += LOCAL_VARIABLE_SIZE) {
        uint32_t start = read_u16(row);
        uint32_t length = read_u16(row + 2);
        uint32_t name = read_u16(row + 4);
        uint32_t type = read_u16(row + 6);
        uint32_t slot = read_u16(row + 8);
        FORMAT_REQUIRE(checker, start < code->length, "Invalid start_pc %u in %s", start, table);
        FORMAT_REQUIRE(checker, start + length <= code->length, "Invalid length %u in %s", length, table);
        FORMAT_REQUIRE(checker, format_is(checker, name, CONSTANT_UTF8),
                       "Name index %u in %s has bad constant type", name, table);
        FORMAT_REQUIRE(checker, format_is(checker, type, CONSTANT_UTF8),
                       "Signature index %u in %s has bad constant type", type, table);
        format_check_field_name(checker, name);
        uint32_t width = 1;
        if (walk->kind == ATTRIBUTE_LOCAL_VARIABLE_TABLE) {
            format_check_field_descriptor(checker, name, type);
            width = descriptor_basic_types[descriptor_type(constant_utf8(checker->file, type).text)].slots;
        }
        FORMAT_REQUIRE(checker, slot + width <= code->max_locals, "Invalid index %u in %s", slot, table);
    }
}

/* A variable is known by its range, name and slot. */
static uint64_t variable_key(const uint8_t *row)
{
    return read_u64(row) >> 16 << 16 | read_u16(row + 8);
}

static void match_variable(Checker *checker, Map *variables, AttributeKind kind, const uint8_t *row)
{
    Utf8 name = constant_utf8(checker->file, read_u16(row + 4));
    bool is_new = format_is_new(&variables[kind == ATTRIBUTE_LOCAL_VARIABLE_TYPE_TABLE], variable_key(row));
    FORMAT_REQUIRE(checker, map_get(&variables[0], variable_key(row)),
                   "LVTT entry for '%.*s' does not match any LVT entry", UTF8_ARGUMENTS(name));
    FORMAT_REQUIRE(checker, is_new, "Duplicated %s attribute entry '%.*s'", attribute_spelling(kind),
                   UTF8_ARGUMENTS(name));
}

/* No variable may be described twice, nor have a generic type alone. */
static void match_variable_tables(Checker *checker, Attributes owner)
{
    static const AttributeKind kinds[] = {ATTRIBUTE_LOCAL_VARIABLE_TABLE,
                                          ATTRIBUTE_LOCAL_VARIABLE_TYPE_TABLE};
    Map variables[COUNT_OF(kinds)] = {{.arena = &checker->scratch}, {.arena = &checker->scratch}};
    for (size_t i = 0; i < COUNT_OF(kinds) && (i == 0 || variables[0].count > 0); i++)
        for (AttributeCursor cursor = attribute_cursor(checker->file, owner); attribute_next(&cursor);)
            if (kind_named(checker, cursor.name_index) == kinds[i])
                for (const uint8_t *row = cursor.body.bytes + 2; row < cursor.next;
                     row += LOCAL_VARIABLE_SIZE)
                    match_variable(checker, variables, kinds[i], row);
}

static void check_code(Checker *checker, const Walk *outer, uint32_t argument_slots)
{
    const uint8_t *header = format_take(checker, 8);
    Bytecode code = {.max_locals = read_u16(header + 2), .length = read_u32(header + 4)};
    FORMAT_REQUIRE(checker, argument_slots <= code.max_locals, "Arguments can't fit into locals");
    FORMAT_REQUIRE(checker, code.length > 0 && code.length <= UINT16_MAX, "Invalid method Code length %u",
                   code.length);
    format_take(checker, code.length);
    check_handlers(checker, code.length);

    Attributes attributes = {(uint32_t)(checker->at - checker->file->bytes)};
    Walk walk = start_walk(checker, "code", CODE_KINDS);
    while (advance(checker, &walk)) {
        if (walk.kind == ATTRIBUTE_LINE_NUMBER_TABLE)
            check_line_numbers(checker, &walk, code.length);
        else if (walk.kind == ATTRIBUTE_LOCAL_VARIABLE_TABLE ||
                 walk.kind == ATTRIBUTE_LOCAL_VARIABLE_TYPE_TABLE)
            check_local_variables(checker, &walk, &code);
    }
    FORMAT_REQUIRE(checker, is_used_up(checker, outer), "Code segment has wrong length");
    if (walk.seen & KIND(LOCAL_VARIABLE_TABLE) && checker->file->major_version >= JAVA_5)
        match_variable_tables(checker, attributes);
}

static void check_exceptions(Checker *checker, const Walk *walk)
{
    for (uint32_t count = format_take_u16(checker); count > 0; count--)
        FORMAT_TAKE_INDEX(checker, CONSTANT_CLASS, "Exception name has bad type at constant pool %u");
    FORMAT_REQUIRE(checker, is_used_up(checker, walk), "Exceptions attribute has wrong length");
}

void format_check_method_attributes(Checker *checker, uint16_t access, uint32_t argument_slots)
{
    bool needs_code = !(access & (ACC_NATIVE | ACC_ABSTRACT));
    Walk walk = start_walk(checker, "method", METHOD_KINDS);
    while (advance(checker, &walk)) {
        switch (walk.kind) {
        case ATTRIBUTE_CODE:
            FORMAT_REQUIRE(checker, needs_code, "Code attribute in native or abstract methods");
            check_code(checker, &walk, argument_slots);
            break;
        case ATTRIBUTE_EXCEPTIONS: check_exceptions(checker, &walk); break;
        case ATTRIBUTE_METHOD_PARAMETERS:
            FORMAT_REQUIRE(checker, walk.length == 1 + 4U * *format_take(checker, 1),
                           "Invalid MethodParameters method attribute length %u", walk.length);
            break;
        default: break;
        }
    }
    FORMAT_REQUIRE(checker, !needs_code || walk.seen & KIND(CODE),
                   "Absent Code attribute in method that is not native or abstract");
}

static void check_inner_class(Checker *checker)
{
    const ClassFile *file = checker->file;
    uint16_t inner =
        FORMAT_TAKE_INDEX(checker, CONSTANT_CLASS, "inner_class_info_index %u has bad constant type");
    uint16_t outer = format_take_u16(checker);
    if (outer) {
        FORMAT_REQUIRE(checker, format_is(checker, outer, CONSTANT_CLASS),
                       "outer_class_info_index %u has bad constant type", outer);
        Utf8 outer_name = constant_utf8(file, constant_text_index(file, outer));
        FORMAT_REQUIRE(checker, outer_name.length == 0 || outer_name.text[0] != '[',
                       "Outer class is an array class in InnerClasses attribute");
    }
    uint16_t name = format_take_u16(checker);
    FORMAT_REQUIRE(checker, !name || format_is(checker, name, CONSTANT_UTF8),
                   "inner_name_index %u has bad constant type", name);
    FORMAT_REQUIRE(checker, inner != outer, "Class is both outer and inner class");
    format_check_class_flags(checker, format_take_u16(checker) & (ACC_INNER_CLASS_FLAGS | ACC_MODULE));
}

static void check_inner_classes(Checker *checker, const Walk *walk)
{
    bool is_strict = checker->file->major_version >= JAVA_5;
    Map rows = {.arena = &checker->scratch};
    for (uint32_t count = format_take_u16(checker); count > 0; count--) {
        check_inner_class(checker);
        FORMAT_REQUIRE(checker, !is_strict || format_is_new(&rows, read_u64(checker->at - 8)),
                       "Duplicate entry in InnerClasses attribute");
    }
    FORMAT_REQUIRE(checker, !is_strict || is_used_up(checker, walk), "Wrong InnerClasses attribute length");
}

static void check_enclosing_method(Checker *checker, const Walk *walk)
{
    FORMAT_REQUIRE(checker, walk->length == 4, "Wrong EnclosingMethod attribute length %u", walk->length);
    uint16_t class = format_take_u16(checker);
    uint16_t method = format_take_u16(checker);
    FORMAT_REQUIRE(checker, class, "Invalid class index in EnclosingMethod attribute");
    FORMAT_REQUIRE(checker, format_is(checker, class, CONSTANT_CLASS),
                   "Invalid or out-of-range class index in EnclosingMethod attribute");
    FORMAT_REQUIRE(checker, !method || format_is(checker, method, CONSTANT_NAME_AND_TYPE),
                   "Invalid or out-of-range method index in EnclosingMethod attribute");
}

static bool is_loadable(ConstantTag tag)
{
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static void check_bootstrap_methods(Checker *checker, const Walk *walk)
{
    FORMAT_REQUIRE(checker, walk->length >= 2, "Invalid BootstrapMethods attribute length %u", walk->length);
    uint32_t count = format_take_u16(checker);
    FORMAT_REQUIRE(checker, count >= checker->bootstraps_needed, "Short length on BootstrapMethods");
    for (; count > 0; count--) {
        FORMAT_TAKE_INDEX(checker, CONSTANT_METHOD_HANDLE, "bootstrap_method_index %u has bad constant type");
        for (uint32_t arguments = format_take_u16(checker); arguments > 0; arguments--) {
            uint16_t index = format_take_u16(checker);
            FORMAT_REQUIRE(checker, is_loadable(constant_tag(checker->file, index)),
                           "argument_index %u has bad constant type", index);
        }
    }
    FORMAT_REQUIRE(checker, is_used_up(checker, walk), "Bad length on BootstrapMethods");
}

static void check_class_list(Checker *checker, const Walk *walk, const char *role)
{
    for (uint32_t count = format_take_u16(checker); count > 0; count--) {
        uint16_t index = format_take_u16(checker);
        FORMAT_REQUIRE(checker, format_is(checker, index, CONSTANT_CLASS),
                       "%s class_info_index %u has bad constant type", role, index);
    }
    FORMAT_REQUIRE(checker, is_used_up(checker, walk), "Wrong %s attribute length",
                   attribute_spelling(walk->kind));
}

static void check_record(Checker *checker, const Walk *outer)
{
    for (uint32_t count = format_take_u16(checker); count > 0; count--) {
        uint16_t name = FORMAT_TAKE_INDEX(checker, CONSTANT_UTF8,
                                          "Invalid constant pool index %u for name in Record attribute");
        format_check_field_name(checker, name);
        uint16_t descriptor = FORMAT_TAKE_INDEX(
            checker, CONSTANT_UTF8, "Invalid constant pool index %u for descriptor in Record attribute");
        format_check_field_descriptor(checker, name, descriptor);
        for (Walk walk = start_walk(checker, "Record", COMPONENT_KINDS); advance(checker, &walk);)
            continue;
    }
    FORMAT_REQUIRE(checker, is_used_up(checker, outer), "Record attribute has wrong length");
}

static void check_class_attribute(Checker *checker, const Walk *walk)
{
    switch (walk->kind) {
    case ATTRIBUTE_SOURCE_FILE:
        FORMAT_REQUIRE(checker, walk->length == 2, "Wrong SourceFile attribute length");
        FORMAT_TAKE_INDEX(checker, CONSTANT_UTF8, "Invalid SourceFile attribute at constant pool index %u");
        break;
    case ATTRIBUTE_NEST_HOST:
        FORMAT_REQUIRE(checker, walk->length == 2, "Wrong NestHost attribute length");
        FORMAT_TAKE_INDEX(checker, CONSTANT_CLASS, "Nest-host class_info_index %u has bad constant type");
        break;
    case ATTRIBUTE_PERMITTED_SUBCLASSES:
        FORMAT_REQUIRE(checker, !(checker->class_access & ACC_FINAL),
                       "PermittedSubclasses attribute in final class");
        check_class_list(checker, walk, "Permitted subclass");
        break;
    case ATTRIBUTE_NEST_MEMBERS: check_class_list(checker, walk, "Nest member"); break;
    case ATTRIBUTE_INNER_CLASSES: check_inner_classes(checker, walk); break;
    case ATTRIBUTE_ENCLOSING_METHOD: check_enclosing_method(checker, walk); break;
    case ATTRIBUTE_BOOTSTRAP_METHODS: check_bootstrap_methods(checker, walk); break;
    case ATTRIBUTE_RECORD: check_record(checker, walk); break;
    default: break;
    }
}

void format_check_class_attributes(Checker *checker)
{
    Walk walk = start_walk(checker, "classfile", CLASS_KINDS);
    while (advance(checker, &walk))
        check_class_attribute(checker, &walk);
    FORMAT_REQUIRE(checker, !(walk.seen & KIND(NEST_HOST) && walk.seen & KIND(NEST_MEMBERS)),
                   "Conflicting NestHost and NestMembers attributes");
    FORMAT_REQUIRE(checker, !checker->bootstraps_needed || walk.seen & KIND(BOOTSTRAP_METHODS),
                   "Missing BootstrapMethods attribute");
}
