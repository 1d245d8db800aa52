#include "classfile/revision.h"

#include "base/map.h"
#include "classfile/attribute.h"

#include <string.h>

typedef struct FilePair {
    const ClassFile *old, *revised;
    /* Dynamic constants may share their arguments, or be their own, so only so many are followed. */
    uint32_t bootstraps_left;
} FilePair;

enum { MOST_BOOTSTRAPS = 1000 };

static bool same_bytes(const void *one, size_t one_length, const void *other, size_t other_length)
{
    return one_length == other_length && memcmp(one, other, one_length) == 0;
}

static bool same_constant(FilePair *c, uint32_t old, uint32_t revised);

static bool same_constants(FilePair *c, IndexList old, IndexList revised)
{
    bool is_same = old.count == revised.count;
    for (uint32_t i = 0; is_same && i < old.count; i++)
        is_same = same_constant(c, index_list_at(old, i), index_list_at(revised, i));
    return is_same;
}

static bool same_bootstrap(FilePair *c, uint32_t old_index, uint32_t revised_index)
{
    if (c->bootstraps_left == 0)
        return false;
    c->bootstraps_left--;
    BootstrapMethod old = class_file_bootstrap(c->old, old_index);
    BootstrapMethod revised = class_file_bootstrap(c->revised, revised_index);
    return same_constant(c, old.handle_index, revised.handle_index) &&
           same_constants(c, old.arguments, revised.arguments);
}

/* Index 0, which stands for none, equals itself. */
static bool same_constant(FilePair *c, uint32_t old, uint32_t revised)
{
    ConstantTag tag = constant_tag(c->old, old);
    if (tag != constant_tag(c->revised, revised))
        return false;
    if (tag == CONSTANT_INVALID)
        return true;
    const uint8_t *one = constant_body(c->old, old), *other = constant_body(c->revised, revised);
    switch (tag) {
    case CONSTANT_UTF8: return same_bytes(one + 2, read_u16(one), other + 2, read_u16(other));
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: return read_u32(one) == read_u32(other);
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return read_u64(one) == read_u64(other);
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_NAME_AND_TYPE: return same_constants(c, (IndexList){one, 2}, (IndexList){other, 2});
    case CONSTANT_METHOD_HANDLE:
        return *one == *other && same_constant(c, read_u16(one + 1), read_u16(other + 1));
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        return same_constant(c, read_u16(one + 2), read_u16(other + 2)) &&
               same_bootstrap(c, read_u16(one), read_u16(other));
    default: return same_constant(c, read_u16(one), read_u16(other));
    }
}

/* The shape */

/* Nest members and permitted subclasses may be listed in any order. */
static bool same_class_set(const FilePair *c, AttributeKind kind)
{
    IndexList old = attribute_classes(c->old, c->old->attributes, kind);
    IndexList revised = attribute_classes(c->revised, c->revised->attributes, kind);
    SCRATCH_ARENA(arena);
    Map unmatched = {.arena = &arena}, names = {.arena = &arena};
    for (uint32_t i = 0; i < old.count; i++) {
        uintptr_t name = (uintptr_t)constant_class_name(c->old, index_list_at(old, i));
        map_put(&names, name, &names);
        map_put(&unmatched, name, &names);
    }
    for (uint32_t i = 0; i < revised.count; i++) {
        uintptr_t name = (uintptr_t)constant_class_name(c->revised, index_list_at(revised, i));
        if (!map_get(&names, name))
            return false;
        map_remove(&unmatched, name);
    }
    return unmatched.count == 0;
}

static bool same_index_attribute(FilePair *c, AttributeKind kind)
{
    return same_constant(c, attribute_index(c->old, c->old->attributes, kind),
                         attribute_index(c->revised, c->revised->attributes, kind));
}

static bool same_record(FilePair *c)
{
    SCRATCH_ARENA(arena);
    uint32_t count = 0, revised_count = 0;
    const RecordComponentInfo *old = attribute_record_components(&arena, c->old, &count);
    const RecordComponentInfo *revised = attribute_record_components(&arena, c->revised, &revised_count);
    if (!old || !revised)
        return old == revised;
    bool is_same = count == revised_count;
    for (uint32_t i = 0; is_same && i < count; i++)
        is_same = same_constant(c, old[i].name_index, revised[i].name_index) &&
                  same_constant(c, old[i].descriptor_index, revised[i].descriptor_index);
    return is_same;
}

static bool same_fields(FilePair *c)
{
    bool is_same = c->old->field_count == c->revised->field_count;
    for (uint32_t i = 0; is_same && i < c->old->field_count; i++) {
        const FieldInfo *old = &c->old->fields[i], *revised = &c->revised->fields[i];
        is_same = old->access == revised->access && same_constant(c, old->name_index, revised->name_index) &&
                  same_constant(c, old->descriptor_index, revised->descriptor_index);
    }
    return is_same;
}

/* A map from a method's name to a map from its descriptor to its MethodInfo. */
static Map index_methods(Arena *arena, const ClassFile *file)
{
    Map names = {.arena = arena};
    for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++) {
        uintptr_t name = (uintptr_t)constant_symbol(file, method->name_index);
        Map *overloads = map_get(&names, name) ?: arena_copy(arena, &(Map){.arena = arena}, sizeof(Map));
        map_put(&names, name, overloads);
        map_put(overloads, (uintptr_t)constant_symbol(file, method->descriptor_index), (void *)method);
    }
    return names;
}

static ShapeChange match_methods(const ClassFile *old, const ClassFile *revised,
                                 const MethodInfo **counterparts)
{
    SCRATCH_ARENA(arena);
    Map names = index_methods(&arena, old);
    memset((void *)counterparts, 0, old->method_count * sizeof *counterparts);
    for (const MethodInfo *method = revised->methods; method < revised->methods + revised->method_count;
         method++) {
        const Map *overloads = map_get(&names, (uintptr_t)constant_symbol(revised, method->name_index));
        const MethodInfo *match =
            overloads ? map_get(overloads, (uintptr_t)constant_symbol(revised, method->descriptor_index))
                      : NULL;
        if (!match || counterparts[match - old->methods])
            return SHAPE_ADDED_METHOD;
        if (match->access != method->access)
            return SHAPE_OTHER_METHOD_MODIFIERS;
        counterparts[match - old->methods] = method;
    }
    return revised->method_count < old->method_count ? SHAPE_DELETED_METHOD : SHAPE_UNCHANGED;
}

ShapeChange revision_compare_shape(const ClassFile *old, const ClassFile *revised,
                                   const MethodInfo **counterparts)
{
    FilePair c = {.old = old, .revised = revised};
    if (!same_constant(&c, old->this_class, revised->this_class))
        return SHAPE_OTHER_NAME;
    if (!same_constant(&c, old->super_class, revised->super_class) ||
        !same_constants(&c, class_file_interfaces(old), class_file_interfaces(revised)))
        return SHAPE_OTHER_SUPERTYPES;
    if ((old->access ^ revised->access) & ~ACC_SUPER)
        return SHAPE_OTHER_MODIFIERS;
    if (!same_index_attribute(&c, ATTRIBUTE_NEST_HOST) || !same_class_set(&c, ATTRIBUTE_NEST_MEMBERS) ||
        !same_record(&c) || !same_class_set(&c, ATTRIBUTE_PERMITTED_SUBCLASSES))
        return SHAPE_OTHER_ATTRIBUTES;
    return same_fields(&c) ? match_methods(old, revised, counterparts) : SHAPE_OTHER_FIELDS;
}

/* Code */

static bool same_instructions(FilePair *c, const Bytecode *old, const Bytecode *revised)
{
    for (uint32_t bci = 0, next; bci < old->length; bci = next) {
        if (old->bytes[bci] != revised->bytes[bci])
            return false;
        Instruction one = bytecode_read(old, bci), other = bytecode_read(revised, bci);
        next = one.next;
        bool is_same =
            opcode_has(one.opcode, OPF_POOL)
                ? one.value == other.value && same_constant(c, one.index, other.index)
                : same_bytes(old->bytes + bci, one.next - bci, revised->bytes + bci, other.next - bci);
        if (!is_same)
            return false;
    }
    return true;
}

static bool same_handlers(FilePair *c, const Bytecode *old, const Bytecode *revised)
{
    bool is_same = old->handler_count == revised->handler_count;
    for (uint32_t i = 0; is_same && i < old->handler_count; i++) {
        const ExceptionHandler *one = &old->handlers[i], *other = &revised->handlers[i];
        is_same = one->start == other->start && one->end == other->end && one->handler == other->handler &&
                  same_constant(c, one->catch_type, other->catch_type);
    }
    return is_same;
}

static bool same_lines(FilePair *, Attribute old, Attribute revised)
{
    return same_bytes(old.bytes, old.length, revised.bytes, revised.length);
}

/* A row is a range, a name, a descriptor and a slot. Messages use no descriptor. */
static bool same_local_names(FilePair *c, Attribute old, Attribute revised)
{
    enum { FIRST_ROW = 2, NAME = 4, SLOT = 8 };
    bool is_same = old.length == revised.length;
    for (uint32_t row = FIRST_ROW; is_same && row + LOCAL_VARIABLE_SIZE <= old.length;
         row += LOCAL_VARIABLE_SIZE) {
        const uint8_t *one = old.bytes + row, *other = revised.bytes + row;
        is_same = read_u32(one) == read_u32(other) && read_u16(one + SLOT) == read_u16(other + SLOT) &&
                  same_constant(c, read_u16(one + NAME), read_u16(other + NAME));
    }
    return is_same;
}

static bool next_of_kind(const ClassFile *file, AttributeCursor *cursor, AttributeKind kind)
{
    while (attribute_next(cursor))
        if (attribute_kind(file, cursor->name_index) == kind)
            return true;
    return false;
}

/* A method may have several tables of each kind. */
static bool same_tables(FilePair *c, AttributeCursor old, AttributeCursor revised, AttributeKind kind,
                        bool (*same_table)(FilePair *, Attribute, Attribute))
{
    while (next_of_kind(c->old, &old, kind))
        if (!next_of_kind(c->revised, &revised, kind) || !same_table(c, old.body, revised.body))
            return false;
    return !next_of_kind(c->revised, &revised, kind);
}

bool revision_has_same_code(const ClassFile *old, const MethodInfo *old_method, const ClassFile *revised,
                            const MethodInfo *revised_method)
{
    FilePair c = {old, revised, MOST_BOOTSTRAPS};
    SCRATCH_ARENA(arena);
    Bytecode one = attribute_code(&arena, old, old_method),
             other = attribute_code(&arena, revised, revised_method);
    AttributeCursor tables = attribute_cursor(old, attribute_code_attributes(old, old_method));
    AttributeCursor revised_tables =
        attribute_cursor(revised, attribute_code_attributes(revised, revised_method));
    return old->major_version == revised->major_version && same_index_attribute(&c, ATTRIBUTE_SOURCE_FILE) &&
           one.length == other.length && same_instructions(&c, &one, &other) &&
           same_handlers(&c, &one, &other) &&
           same_tables(&c, tables, revised_tables, ATTRIBUTE_LINE_NUMBER_TABLE, same_lines) &&
           same_tables(&c, tables, revised_tables, ATTRIBUTE_LOCAL_VARIABLE_TABLE, same_local_names);
}
