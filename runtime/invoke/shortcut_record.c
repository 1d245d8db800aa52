/* A record's equals, hashCode and toString, which visit its fields in the order that ObjectMethods does. */
#include "base/release.h"
#include "base/text.h"
#include "runtime/invoke/method_type.h"
#include "runtime/invoke/shortcut.h"
#include "runtime/link/message.h"
#include "runtime/object/call.h"
#include "runtime/object/java_string.h"

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"

enum { FIRST_GETTER = 2 };

typedef struct Record {
    const DynamicSite *site;
    const char *name;
    uint32_t count;
    const Field **fields;
    Class **types; /* the fields' */
    ClassWriter writer;

    /* What toString calls, and the pool entry for its hidden class. */
    const Method *concatenation;
    uint16_t concatenation_class;
} Record;

static const Field *read_getter(const DynamicSite *site, uint32_t position)
{
    const ClassFile *file = site->file;
    uint16_t index = shortcut_argument(site, position, CONSTANT_METHOD_HANDLE);
    if (!index || constant_method_handle(file, index).kind != REF_GET_FIELD)
        return NULL;
    MemberRef member = constant_member(file, constant_method_handle(file, index).member_index);
    const Field *field = class_find_field(site->from, constant_symbol(file, member.name_index),
                                          constant_symbol(file, member.descriptor_index));
    return field && !(field->access & ACC_STATIC) && member.class_index == file->this_class ? field : NULL;
}

static void emit_field(Record *record, uint32_t slot, const Field *field)
{
    class_writer_emit_load(&record->writer, TYPE_OBJECT, slot);
    if (slot > 0)
        class_writer_emit_with(&record->writer, OP_CHECKCAST,
                               class_writer_class(&record->writer, record->name));
    class_writer_emit_member(&record->writer, OP_GETFIELD, record->name, field->name->text,
                             field->descriptor->text);
}

/* Compares the two values on the stack, and returns the branch to take if they differ. */
static Opcode emit_comparison(ClassWriter *writer, BasicType type)
{
    switch (type) {
    case TYPE_OBJECT:
        class_writer_emit_member(writer, OP_INVOKESTATIC, "java/util/Objects", "equals",
                                 "(" OBJECT OBJECT ")Z");
        return OP_IFEQ;
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        class_writer_emit_member(writer, OP_INVOKESTATIC, shortcut_box_name(type), "compare",
                                 type == TYPE_FLOAT ? "(FF)I" : "(DD)I");
        return OP_IFNE;
    case TYPE_LONG: class_writer_emit(writer, OP_LCMP); return OP_IFNE;
    default: return OP_IF_ICMPNE;
    }
}

static void emit_equals(Record *record)
{
    ClassWriter *writer = &record->writer;
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit(writer, OP_ALOAD_1);
    uint32_t to_true = class_writer_emit_branch(writer, OP_IF_ACMPEQ);
    class_writer_emit(writer, OP_ALOAD_1);
    class_writer_emit_with(writer, OP_INSTANCEOF, class_writer_class(writer, record->name));
    uint32_t *to_false = ARENA_ARRAY(writer->arena, uint32_t, record->count + 1);
    to_false[record->count] = class_writer_emit_branch(writer, OP_IFEQ);
    for (uint32_t i = record->count; i-- > 0;) {
        emit_field(record, 0, record->fields[i]);
        emit_field(record, 1, record->fields[i]);
        to_false[i] = class_writer_emit_branch(writer, emit_comparison(writer, record->fields[i]->type));
    }

    /* The StackMapTable has two frames, each the same as at the method's entry: a same_frame_extended (251)
     * here, at `return true`, and a same_frame two bytes on, at `return false`. */
    class_writer_put(writer, &writer->stack_map, 2, 2);
    class_writer_put(writer, &writer->stack_map, 251, 1);
    class_writer_put(writer, &writer->stack_map, writer->code.count, 2);
    class_writer_put(writer, &writer->stack_map, 1, 1);
    class_writer_land_branch(writer, to_true);
    class_writer_emit(writer, OP_ICONST_1);
    class_writer_emit(writer, OP_IRETURN);
    for (uint32_t i = 0; i <= record->count; i++)
        class_writer_land_branch(writer, to_false[i]);
    class_writer_emit(writer, OP_ICONST_0);
    class_writer_emit(writer, OP_IRETURN);
}

static void emit_hash_code(Record *record)
{
    ClassWriter *writer = &record->writer;
    class_writer_emit(writer, OP_ICONST_0);
    for (uint32_t i = 0; i < record->count; i++) {
        BasicType type = record->fields[i]->type;
        class_writer_emit_with(writer, OP_SIPUSH, 31);
        class_writer_emit(writer, OP_IMUL);
        emit_field(record, 0, record->fields[i]);
        if (type == TYPE_OBJECT)
            class_writer_emit_member(writer, OP_INVOKESTATIC, "java/util/Objects", "hashCode",
                                     "(" OBJECT ")I");
        else if (type == TYPE_BOOLEAN || descriptor_basic_types[type].computed != TYPE_INT)
            class_writer_emit_member(writer, OP_INVOKESTATIC, shortcut_box_name(type), "hashCode",
                                     (char[]){'(', descriptor_basic_types[type].letter, ')', 'I', 0});
        class_writer_emit(writer, OP_IADD);
    }
    class_writer_emit(writer, OP_IRETURN);
}

/* The names must be the fields' own. The library would take some characters in one for part of a format or
 * a recipe. */
static bool names_fit(const Record *record, const char *names)
{
    if (strpbrk(names, "%\1\2") || strpbrk(record->name, "%\1\2") || strlen(names) > UINT16_MAX / 2)
        return false;
    for (uint32_t i = 0; names && i < record->count; i++) {
        names = i > 0 ? text_after(names, ";") : names;
        names = names ? text_after(names, record->fields[i]->name->text) : NULL;
    }
    return names && !*names;
}

static bool emit_to_string(Record *record)
{
    Thread *thread = record->site->thread;
    Handle mirror = handle_new(thread, record->site->from->mirror);
    const Object *simple =
        call_library(thread, UPCALL_Class_getSimpleName, ARGUMENTS({.handle = mirror})).object;
    if (thread->exception)
        return false;
    OWNED char *simple_name = java_string_to_utf8(simple);
    if (strlen(simple_name) > strlen(record->name))
        return false;

    Arena *arena = record->site->arena;
    ClassWriter *writer = &record->writer;
    Prototype operands = {.count = record->count, .parameters = record->types};
    const char *recipe = message_format(arena, "%s[", simple_name);
    for (uint32_t i = 0; i < record->count; i++) {
        const Field *field = record->fields[i];
        recipe = message_format(arena, "%s%s%s=\1", recipe, i == 0 ? "" : ", ", field->name->text);
        operands.slots += descriptor_basic_types[field->type].slots;
        emit_field(record, 0, field);
        /* A field's toString sees that 17 calls it from here, and later releases from the concatenation. */
        if (field->type == TYPE_OBJECT && library_release == 17) {
            class_writer_emit_member(writer, OP_INVOKESTATIC, "java/util/Objects", "toString",
                                     "(" OBJECT ")" STRING);
            operands.parameters[i] = known_classes[KNOWN_String];
        }
    }
    record->concatenation = shortcut_define_concatenation(
        record->site, &operands, message_format(arena, "%s]", recipe), record->site->arguments.count);
    if (!record->concatenation)
        return false;
    record->concatenation_class = class_writer_class(writer, record->concatenation->holder->name->text);
    class_writer_emit_call(writer, OP_INVOKESTATIC, record->concatenation_class, false,
                           record->concatenation->name->text, record->concatenation->descriptor->text);
    class_writer_emit(writer, OP_ARETURN);
    return true;
}

static bool site_is(const Record *record, const char *name, const char *after_receiver)
{
    const DynamicSite *site = record->site;
    return text_equals(site->name, name) &&
           text_equals(site->descriptor->text,
                       message_format(site->arena, "(L%s;%s", record->name, after_receiver));
}

Adapter shortcut_record_method(const DynamicSite *site)
{
    const Symbol *names = shortcut_text_argument(site, 1, CONSTANT_STRING);
    if (!names || site->from->is_hidden ||
        shortcut_argument(site, 0, CONSTANT_CLASS) != site->file->this_class)
        return (Adapter){0};
    Record record = {
        .site = site, .name = site->from->name->text, .count = site->arguments.count - FIRST_GETTER};
    record.fields = ARENA_ARRAY(site->arena, const Field *, record.count);
    record.types = ARENA_ARRAY(site->arena, Class *, record.count);
    for (uint32_t i = 0; i < record.count; i++) {
        const Field *field = record.fields[i] = read_getter(site, FIRST_GETTER + i);
        if (field)
            record.types[i] = method_type_resolve_class(site->thread, site->from, field->descriptor->text);
        if (!record.types[i])
            return (Adapter){0};
    }

    record.writer = class_writer_start(site->arena, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC,
                                       message_format(site->arena, "%s$$Record", record.name));
    if (site_is(&record, "equals", OBJECT ")Z"))
        emit_equals(&record);
    else if (site_is(&record, "hashCode", ")I"))
        emit_hash_code(&record);
    else if (!site_is(&record, "toString", ")" STRING) || !names_fit(&record, names->text) ||
             !emit_to_string(&record))
        return (Adapter){0};
    class_writer_end_method(&record.writer, ACC_STATIC, site->name, site->descriptor->text,
                            4 + (record.concatenation ? record.concatenation->argument_slots : 0), 2);
    Method *adapter = shortcut_define(site, &record.writer, true);
    if (adapter && record.concatenation &&
        !resolve_bind_class(site->thread, adapter->holder, record.concatenation_class,
                            record.concatenation->holder))
        return (Adapter){0};
    return (Adapter){.method = adapter};
}
