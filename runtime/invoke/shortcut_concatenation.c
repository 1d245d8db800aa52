/* String concatenation. The adapter is in java.lang, and uses StringConcatHelper as the library's own method
 * handles do: it measures the parts, and then fills one array of the exact size from its end. */
#include "runtime/invoke/shortcut.h"
#include "runtime/link/load.h"
#include "runtime/link/message.h"
#include "runtime/object/java_string.h"

#include <string.h>

#define STRING "Ljava/lang/String;"

enum { TAG_OPERAND = 1, TAG_CONSTANT = 2, MOST_SLOTS = 200 };

/* An operand and the text before it. The last part has no operand. */
typedef struct Part {
    VECTOR(char) text;
    const char *field; /* that holds the text, unless it is empty. A literal would be interned */
    BasicType type;
    uint32_t slot;
} Part;

typedef struct Concatenation {
    const DynamicSite *site;
    Prototype operands;
    Part *parts;
    ClassWriter writer;
    const Class *helpers; /* StringConcatHelper */
    bool lacks_helper;
} Concatenation;

static bool read_recipe(Concatenation *concatenation)
{
    const DynamicSite *site = concatenation->site;
    const Symbol *recipe = shortcut_text_argument(site, 0, CONSTANT_STRING);
    if (!recipe)
        return false;
    Part *part = concatenation->parts;
    Part *last = part + concatenation->operands.count;
    uint32_t next_constant = 1;
    for (const char *at = recipe->text; *at; at++) {
        if (*at == TAG_OPERAND) {
            if (part++ == last)
                return false;
        } else if (*at == TAG_CONSTANT) {
            const Symbol *constant = shortcut_text_argument(site, next_constant++, CONSTANT_STRING);
            if (!constant)
                return false;
            for (const char *letter = constant->text; *letter; letter++)
                ARENA_PUSH(site->arena, part->text, *letter);
        } else {
            ARENA_PUSH(site->arena, part->text, *at);
        }
    }
    return part == last && next_constant == site->arguments.count;
}

/* StringConcatHelper's lengthCoder for the text: its length in chars in the low half, and above that 1 if it
 * needs UTF-16. In modified UTF-8, a byte above 0xc3 starts a char beyond Latin-1. */
static int64_t measure(const Part *part)
{
    int64_t length_and_coder = 0;
    VECTOR_EACH (letter, part->text) {
        uint8_t byte = (uint8_t)*letter;
        length_and_coder += (byte & 0xc0) != 0x80;
        length_and_coder |= (int64_t)(byte > 0xc3) << 32;
    }
    return length_and_coder;
}

/* The helpers are private to the library, so an update may drop one. The call would be linked only when it
 * first runs, which is too late to decline. */
static void call_helper(Concatenation *concatenation, const char *name, const char *descriptor)
{
    const Class *helpers = concatenation->helpers;
    const Method *helper = class_find_method(helpers, symbol_permanent(name), symbol_permanent(descriptor));
    concatenation->lacks_helper |= !helper || !method_is_static(helper) || helper->access & ACC_PRIVATE;
    class_writer_emit_member(&concatenation->writer, OP_INVOKESTATIC, helpers->name->text, name, descriptor);
}

/* How the helper's overloads spell a type. */
static const char *spelling(BasicType type)
{
    static const char spellings[TYPE_LIMIT][sizeof STRING] = {
        [TYPE_BOOLEAN] = "Z", [TYPE_CHAR] = "C", [TYPE_FLOAT] = "F", [TYPE_DOUBLE] = "D",   [TYPE_BYTE] = "I",
        [TYPE_SHORT] = "I",   [TYPE_INT] = "I",  [TYPE_LONG] = "J",  [TYPE_OBJECT] = STRING};
    return spellings[type];
}

static void emit_to_string(Concatenation *concatenation, const Part *part, const char *helper_for_objects)
{
    ClassWriter *writer = &concatenation->writer;
    class_writer_emit_load(writer, part->type, part->slot);
    if (part->type == TYPE_OBJECT)
        call_helper(concatenation, helper_for_objects, "(Ljava/lang/Object;)" STRING);
    else
        class_writer_emit_member(writer, OP_INVOKESTATIC, "java/lang/String", "valueOf",
                                 message_format(writer->arena, "(%s)" STRING, spelling(part->type)));
}

static void emit_text(ClassWriter *writer, const Part *part)
{
    if (part->field)
        class_writer_emit_member(writer, OP_GETSTATIC, NULL, part->field, STRING);
    else
        class_writer_emit(writer, OP_ACONST_NULL);
}

/* Emits code that converts objects and floating-point operands to strings, and leaves the result's
 * lengthCoder on the stack. The last text adds its coder but not its length, which newArrayWithSuffix
 * adds. */
static void emit_measuring(Concatenation *concatenation, Part *last)
{
    ClassWriter *writer = &concatenation->writer;
    int64_t known = measure(last) >> 32 << 32;
    for (Part *part = concatenation->parts; part < last; part++) {
        known = (known + (int32_t)measure(part)) | measure(part) >> 32 << 32;
        if (part->type == TYPE_OBJECT || part->type == TYPE_FLOAT || part->type == TYPE_DOUBLE) {
            emit_to_string(concatenation, part, "stringOf");
            part->type = TYPE_OBJECT;
            class_writer_emit_store(writer, TYPE_OBJECT, part->slot);
        }
    }
    class_writer_emit_with(writer, OP_LDC2_W, class_writer_long(writer, known));
    for (const Part *part = concatenation->parts; part < last; part++) {
        class_writer_emit_load(writer, part->type, part->slot);
        call_helper(concatenation, "mix", message_format(writer->arena, "(J%s)J", spelling(part->type)));
    }
}

static void emit_joining(Concatenation *concatenation)
{
    ClassWriter *writer = &concatenation->writer;
    Part *last = concatenation->parts + concatenation->operands.count;
    uint32_t array = concatenation->operands.slots;
    uint32_t position = array + 1;
    emit_measuring(concatenation, last);
    class_writer_emit_store(writer, TYPE_LONG, position);

    if (last->field)
        emit_text(writer, last);
    class_writer_emit_load(writer, TYPE_LONG, position);
    call_helper(concatenation, last->field ? "newArrayWithSuffix" : "newArray",
                last->field ? "(" STRING "J)[B" : "(J)[B");
    class_writer_emit(writer, OP_DUP);
    class_writer_emit_store(writer, TYPE_OBJECT, array);

    class_writer_emit_load(writer, TYPE_LONG, position);
    for (const Part *part = last; part-- != concatenation->parts;) {
        class_writer_emit_load(writer, TYPE_OBJECT, array);
        class_writer_emit_load(writer, part->type, part->slot);
        emit_text(writer, part);
        call_helper(concatenation, "prepend",
                    message_format(writer->arena, "(J[B%s" STRING ")J", spelling(part->type)));
    }
    call_helper(concatenation, "newString", "([BJ)" STRING);
}

/* Gives the parts their places, and returns the adapter's descriptor, which names only the boot loader's
 * classes. */
static const char *declare_parts(Concatenation *concatenation)
{
    Arena *arena = concatenation->site->arena;
    const Prototype *operands = &concatenation->operands;
    char *descriptor = arena_alloc(arena, (operands->count + 2) * sizeof STRING);
    char *end = stpcpy(descriptor, "(");
    for (uint32_t i = 0, slot = 0; i <= operands->count; i++) {
        Part *part = &concatenation->parts[i];
        if (part->text.count > 0) {
            part->field = message_format(arena, "text%u", i);
            class_writer_add_field(&concatenation->writer, ACC_STATIC | ACC_FINAL, part->field, STRING);
        }
        if (i == operands->count)
            break;
        const Class *class = operands->parameters[i];
        part->type = class->primitive_type;
        part->slot = slot;
        slot += descriptor_basic_types[part->type].slots;
        bool is_erased = part->type == TYPE_OBJECT && class != known_classes[KNOWN_String];
        end = stpcpy(end, is_erased ? "Ljava/lang/Object;" : spelling(part->type));
    }
    stpcpy(end, ")" STRING);
    return descriptor;
}

static bool store_texts(const Concatenation *concatenation, const Class *class)
{
    const DynamicSite *site = concatenation->site;
    const Field *field = class->fields;
    for (Part *part = concatenation->parts; field < class->fields + class->field_count; part++) {
        if (!part->field)
            continue;
        ARENA_PUSH(site->arena, part->text, '\0');
        const Object *string = java_string_from_utf8(site->thread, part->text.at);
        if (!string)
            return false;
        ref_store(&site->thread->mutator, &OBJECT_FIELD(HeapRef, class->mirror, field++->offset), string);
    }
    return true;
}

Adapter shortcut_concatenation(const DynamicSite *site)
{
    Concatenation concatenation = {.site = site};
    const Prototype *operands = &concatenation.operands;
    if (!shortcut_resolve(site, site->descriptor, &concatenation.operands) || operands->slots > MOST_SLOTS ||
        operands->result != known_classes[KNOWN_String])
        return (Adapter){0};
    Part *parts = concatenation.parts = ARENA_ARRAY(site->arena, Part, operands->count + 1);
    concatenation.helpers = load_class(site->thread, &loader_boot, SYMBOL("java/lang/StringConcatHelper"));
    if (!concatenation.helpers || !read_recipe(&concatenation))
        return (Adapter){0};

    ClassWriter *writer = &concatenation.writer;
    *writer = class_writer_start(site->arena, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC,
                                 "java/lang/String$$Concatenation");
    const char *descriptor = declare_parts(&concatenation);
    if (operands->count == 1 && !parts[0].field && !parts[1].field)
        emit_to_string(&concatenation, parts, "newStringOf");
    else
        emit_joining(&concatenation);
    class_writer_emit(writer, OP_ARETURN);
    class_writer_end_method(writer, ACC_STATIC, "concatenate", descriptor, 7, operands->slots + 3);
    if (concatenation.lacks_helper)
        return (Adapter){0};

    Method *adapter = shortcut_define(site, writer, false);
    return (Adapter){.method = adapter && store_texts(&concatenation, adapter->holder) ? adapter : NULL};
}
