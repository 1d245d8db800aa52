/* Pattern switches. The adapter takes the selector and the number of the first label to try, and returns the
 * number of the first that matches: -1 for null, and the count of labels if none does.
 *
 * It is a chain of tests, with a table into it for a restart after a failed guard. Each site has its own, and
 * so its own profile. */
#include "base/release.h"
#include "base/text.h"
#include "runtime/invoke/conversion.h"
#include "runtime/invoke/helper_class.h"
#include "runtime/link/access.h"
#include "runtime/link/load.h"
#include "runtime/link/message.h"

#include <string.h>

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define CLASS "Ljava/lang/Class;"
#define CLASS_DESC "java/lang/constant/ClassDesc"
#define ENUM_DESC "java/lang/Enum$EnumDesc"
#define FIND_CONSTANT "(" CLASS STRING ")" OBJECT

static const LibraryMethod invoke_for_constant = {"java/lang/invoke/ConstantBootstraps", "invoke",
                                                  "(Ljava/lang/invoke/MethodHandles$Lookup;" STRING CLASS
                                                  "Ljava/lang/invoke/MethodHandle;[" OBJECT ")" OBJECT,
                                                  CONSTANT_METHODREF};
static const LibraryMethod enum_desc_of = {ENUM_DESC, "of", "(L" CLASS_DESC ";" STRING ")L" ENUM_DESC ";",
                                           CONSTANT_METHODREF};
static const LibraryMethod class_desc_of = {CLASS_DESC, "of", "(" STRING ")L" CLASS_DESC ";",
                                            CONSTANT_INTERFACE_METHODREF};

typedef enum LabelKind : uint8_t { LABEL_CLASS, LABEL_STRING, LABEL_INTEGER, LABEL_ENUM } LabelKind;

typedef struct CaseLabel {
    LabelKind kind;
    Class *class;     /* or the enum */
    const char *text; /* or the constant's name */
    int32_t value;
} CaseLabel;

typedef struct PatternSwitch {
    const DynamicSite *site;
    Class *selector;
    CaseLabel *labels; /* one for each static argument */
    bool ignores_restart_for_null;
    HelperClass helper;
    VECTOR(uint32_t) misses; /* the branches by which the label in hand fails */
} PatternSwitch;

static bool is_enum(const Class *class)
{
    return class->access & ACC_ENUM && class->super->name == SYMBOL("java/lang/Enum");
}

/* The static arguments of a dynamic constant that calls a method through ConstantBootstraps.invoke. The first
 * is the method. None if the entry is anything else. */
static IndexList invocation_at(const ClassFile *file, uint32_t index)
{
    if (constant_tag(file, index) != CONSTANT_DYNAMIC)
        return (IndexList){0};
    BootstrapMethod bootstrap = class_file_bootstrap(file, constant_member(file, index).bootstrap_index);
    return shortcut_handle_is(file, bootstrap.handle_index, &invoke_for_constant) ? bootstrap.arguments
                                                                                  : (IndexList){0};
}

/* If the entry is such a constant, that calls `factory` with `count` arguments and a String last: that text.
 * Else NULL. */
static const char *last_argument_of(const ClassFile *file, uint32_t index, const LibraryMethod *factory,
                                    uint32_t count)
{
    IndexList call = invocation_at(file, index);
    if (call.count != 1 + count || !shortcut_handle_is(file, index_list_at(call, 0), factory) ||
        !utf8_is(constant_utf8(file, constant_member(file, index).descriptor_index),
                 descriptor_result(factory->descriptor)))
        return NULL;
    uint16_t last = index_list_at(call, count);
    return constant_tag(file, last) == CONSTANT_STRING
               ? constant_symbol(file, constant_text_index(file, last))->text
               : NULL;
}

/* As the descriptors of java.lang.constant demand of a member's name. */
static bool is_plain_name(const char *name)
{
    return *name && !strpbrk(name, ".;[/<>");
}

/* javac writes a qualified enum constant as EnumDesc.of(ClassDesc.of("p.Colour"), "RED"). */
static bool read_enum_label(const DynamicSite *site, uint32_t index, CaseLabel *label)
{
    const ClassFile *file = site->file;
    const char *constant = last_argument_of(file, index, &enum_desc_of, 2);
    if (!constant || !is_plain_name(constant))
        return false;
    const char *dotted =
        last_argument_of(file, index_list_at(invocation_at(file, index), 1), &class_desc_of, 1);
    if (!dotted || strpbrk(dotted, ";[/"))
        return false;
    char *name = arena_copy(site->arena, dotted, strlen(dotted) + 1);
    text_replace_char(name, '.', '/');
    Class *class = load_class_named(site->thread, site->from->loader, name);
    *label = (CaseLabel){.kind = LABEL_ENUM, .class = class, .text = constant};
    return class && is_enum(class) && access_class_is_visible(site->from, class);
}

static bool read_label(const DynamicSite *site, uint32_t position, CaseLabel *label)
{
    const ClassFile *file = site->file;
    uint16_t index = index_list_at(site->arguments, position);
    switch (constant_tag(file, index)) {
    case CONSTANT_CLASS:
        *label = (CaseLabel){.kind = LABEL_CLASS, .class = resolve_class(site->thread, site->version, index)};
        return label->class;
    case CONSTANT_STRING:
        *label = (CaseLabel){.kind = LABEL_STRING,
                             .text = shortcut_text_argument(site, position, CONSTANT_STRING)->text};
        return true;
    case CONSTANT_INTEGER:
        *label = (CaseLabel){.kind = LABEL_INTEGER, .value = (int32_t)constant_bits32(file, index)};
        return true;
    default: return read_enum_label(site, index, label);
    }
}

/* A primitive selector, and the labels that go with one, are a preview. They are left to the library. */
static bool read_site(PatternSwitch *choice)
{
    const DynamicSite *site = choice->site;
    Prototype type;
    if (library_release < 21 || !shortcut_resolve(site, site->descriptor, &type) || type.count != 2 ||
        class_is_primitive(type.parameters[0]) || type.parameters[1]->primitive_type != TYPE_INT ||
        type.result->primitive_type != TYPE_INT)
        return false;
    choice->selector = type.parameters[0];
    choice->labels = ARENA_ARRAY(site->arena, CaseLabel, site->arguments.count);
    for (uint32_t i = 0; i < site->arguments.count; i++)
        if (!read_label(site, i, &choice->labels[i]))
            return false;
    return true;
}

static void emit_miss(PatternSwitch *choice, Opcode branch)
{
    uint32_t bci = class_writer_emit_branch(&choice->helper.writer, branch);
    ARENA_PUSH(choice->site->arena, choice->misses, bci);
}

static void emit_class_test(PatternSwitch *choice, uint16_t class)
{
    class_writer_emit(&choice->helper.writer, OP_ALOAD_0);
    class_writer_emit_with(&choice->helper.writer, OP_INSTANCEOF, class);
    emit_miss(choice, OP_IFEQ);
}

/* 21 asks the selector whether it equals the label, and 25 asks the label. */
static void emit_string_test(PatternSwitch *choice, const char *text)
{
    ClassWriter *writer = &choice->helper.writer;
    if (library_release == 21) {
        class_writer_emit(writer, OP_ALOAD_0);
        class_writer_emit_string(writer, text);
        class_writer_emit_member(writer, OP_INVOKESTATIC, "java/util/Objects", "equals",
                                 "(" OBJECT OBJECT ")Z");
    } else {
        class_writer_emit_string(writer, text);
        class_writer_emit(writer, OP_ALOAD_0);
        class_writer_emit_member(writer, OP_INVOKEVIRTUAL, "java/lang/String", "equals", "(" OBJECT ")Z");
    }
    emit_miss(choice, OP_IFEQ);
}

static void emit_selector_as(ClassWriter *writer, const char *box, BasicType primitive)
{
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_class(writer, OP_CHECKCAST, box);
    conversion_emit_unboxing(writer, box, primitive);
}

/* Any Number matches by its intValue, and a Character by its code. */
static void emit_integer_test(PatternSwitch *choice, int32_t value)
{
    ClassWriter *writer = &choice->helper.writer;
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_class(writer, OP_INSTANCEOF, "java/lang/Number");
    uint32_t if_no_number = class_writer_emit_branch(writer, OP_IFEQ);
    emit_selector_as(writer, "java/lang/Number", TYPE_INT);
    uint32_t to_comparison = class_writer_emit_branch(writer, OP_GOTO);
    class_writer_land_branch(writer, if_no_number);
    emit_class_test(choice, class_writer_class(writer, shortcut_box_name(TYPE_CHAR)));
    emit_selector_as(writer, shortcut_box_name(TYPE_CHAR), TYPE_CHAR);
    class_writer_land_branch(writer, to_comparison);
    class_writer_emit_int(writer, value);
    emit_miss(choice, OP_IF_ICMPNE);
}

/* The constant is looked up when a selector of its enum first arrives, so the switch initialises no enum. It
 * is then kept in a stable field, which the compiler folds. */
static void emit_enum_test(PatternSwitch *choice, const CaseLabel *label)
{
    ClassWriter *writer = &choice->helper.writer;
    uint16_t class = helper_class_refer_to(&choice->helper, label->class);
    const char *field = message_format(writer->arena, "constant%u", writer->field_count);
    class_writer_add_field(writer, ACC_PRIVATE | ACC_STATIC, field, OBJECT);
    emit_class_test(choice, class);
    class_writer_emit_member(writer, OP_GETSTATIC, NULL, field, OBJECT);
    class_writer_emit(writer, OP_DUP);
    uint32_t if_known = class_writer_emit_branch(writer, OP_IFNONNULL);
    class_writer_emit(writer, OP_POP);
    class_writer_emit_with(writer, OP_LDC_W, class);
    class_writer_emit_string(writer, label->text);
    class_writer_emit_member(writer, OP_INVOKESTATIC, NULL, "findConstant", FIND_CONSTANT);
    class_writer_emit(writer, OP_DUP);
    class_writer_emit_member(writer, OP_PUTSTATIC, NULL, field, OBJECT);
    class_writer_land_branch(writer, if_known);
    class_writer_emit(writer, OP_ALOAD_0);
    emit_miss(choice, OP_IF_ACMPNE);
}

/* If the enum has lost the constant since the switch was compiled, this gives the name, which matches no
 * selector of that enum. */
static void write_constant_finder(ClassWriter *writer)
{
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit(writer, OP_ALOAD_1);
    class_writer_emit_member(writer, OP_INVOKESTATIC, "java/lang/Enum", "valueOf",
                             "(" CLASS STRING ")Ljava/lang/Enum;");
    class_writer_emit(writer, OP_ARETURN);
    class_writer_land_handler(writer, 0, writer->code.count, "java/lang/IllegalArgumentException");
    class_writer_emit(writer, OP_ALOAD_1);
    class_writer_emit(writer, OP_ARETURN);
    class_writer_end_method(writer, ACC_PRIVATE | ACC_STATIC, "findConstant", FIND_CONSTANT, 2, 2);
}

static void emit_test(PatternSwitch *choice, const CaseLabel *label)
{
    switch (label->kind) {
    case LABEL_CLASS:
        /* 25 trusts the selector's declared type, although any object may pass for an interface. */
        if (label->class != choice->selector)
            emit_class_test(choice, helper_class_refer_to(&choice->helper, label->class));
        break;
    case LABEL_STRING: emit_string_test(choice, label->text); break;
    case LABEL_INTEGER: emit_integer_test(choice, label->value); break;
    case LABEL_ENUM: emit_enum_test(choice, label); break;
    }
}

static void emit_result(ClassWriter *writer, int32_t result)
{
    class_writer_emit_int(writer, result);
    class_writer_emit(writer, OP_IRETURN);
}

static void emit_null_test(ClassWriter *writer)
{
    class_writer_emit(writer, OP_ALOAD_0);
    uint32_t if_present = class_writer_emit_branch(writer, OP_IFNONNULL);
    emit_result(writer, -1);
    class_writer_land_branch(writer, if_present);
}

static void write_adapter(PatternSwitch *choice)
{
    ClassWriter *writer = &choice->helper.writer;
    uint32_t count = choice->site->arguments.count;
    class_writer_emit(writer, OP_ILOAD_1);
    uint32_t if_first_try = class_writer_emit_branch(writer, OP_IFEQ);
    if (choice->ignores_restart_for_null)
        emit_null_test(writer);
    class_writer_emit(writer, OP_ILOAD_1);
    class_writer_emit_int(writer, (int32_t)count + 1);
    class_writer_emit_member(writer, OP_INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I");
    class_writer_emit(writer, OP_POP);
    emit_null_test(writer);
    class_writer_emit(writer, OP_ILOAD_1);
    uint32_t table = class_writer_emit_table_switch(writer, count + 1);

    class_writer_land_branch(writer, if_first_try);
    emit_null_test(writer);
    for (uint32_t i = 0; i <= count; i++) {
        class_writer_land_case(writer, table, i);
        VECTOR_EACH (miss, choice->misses)
            class_writer_land_branch(writer, *miss);
        choice->misses.count = 0;
        if (i < count)
            emit_test(choice, &choice->labels[i]);
        else
            class_writer_land_case(writer, table, count + 1);
        emit_result(writer, (int32_t)i);
    }
    class_writer_end_method(writer, ACC_STATIC, "typeSwitch", "(" OBJECT "I)I", 2, 2);
}

static Adapter build(PatternSwitch *choice)
{
    const DynamicSite *site = choice->site;
    choice->helper = helper_class_start(site->arena, "java/lang/Object$$Switch", known_classes[KNOWN_Object]);
    write_adapter(choice);
    if (choice->helper.writer.field_count > 0)
        write_constant_finder(&choice->helper.writer);
    Class *class =
        helper_class_define(site->thread, &choice->helper, site->from, class_is_permanent(site->from));
    if (!class)
        return (Adapter){0};
    for (uint32_t i = 0; i < class->field_count; i++)
        class->fields[i].is_stable = true;
    return (Adapter){.method = shortcut_mark_adapter(&class->methods[0])};
}

Adapter shortcut_type_switch(const DynamicSite *site)
{
    PatternSwitch choice = {.site = site};
    /* 21's target takes an Object, and does not adapt itself to another type of site. */
    if (!read_site(&choice) || (library_release == 21 && choice.selector != known_classes[KNOWN_Object]))
        return (Adapter){0};
    return build(&choice);
}

/* Its labels are the names of constants, and the enum itself. */
Adapter shortcut_enum_switch(const DynamicSite *site)
{
    PatternSwitch choice = {.site = site,
                            .ignores_restart_for_null = library_release >= 25 && site->arguments.count > 0};
    if (!read_site(&choice) || !is_enum(choice.selector) || choice.selector->state == CLASS_INITIALIZING)
        return (Adapter){0};
    for (CaseLabel *label = choice.labels; label < choice.labels + site->arguments.count; label++) {
        if (label->kind == LABEL_STRING && is_plain_name(label->text))
            *label = (CaseLabel){.kind = LABEL_ENUM, .class = choice.selector, .text = label->text};
        else if (label->kind == LABEL_CLASS && label->class == choice.selector)
            choice.ignores_restart_for_null = false;
        else
            return (Adapter){0};
    }
    return build(&choice);
}
