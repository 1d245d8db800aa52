#include "runtime/invoke/conversion.h"
#include "base/text.h"
#include "runtime/link/message.h"
#include "runtime/object/box.h"

/* The primitive that `class` boxes, or TYPE_OBJECT. */
static BasicType boxed_type(const Class *class)
{
    BasicType type = TYPE_BOOLEAN;
    while (type < TYPE_OBJECT && !text_equals(class->name->text, shortcut_box_name(type)))
        type++;
    return type;
}

static bool widens(BasicType from, BasicType to)
{
    return box_widen(&(Slot){0}, from, to);
}

/* Whether a variable of `class` can hold the box of `primitive`. It goes by name, so that the box need not be
 * loaded. It says no for the box's rarer supertypes, which leaves such a lambda to the library. */
static bool holds_box(const Class *class, BasicType primitive)
{
    const char *name = class->name->text;
    return boxed_type(class) == primitive || class == known_classes[KNOWN_Object] ||
           text_equals(name, "java/lang/Comparable") ||
           (primitive > TYPE_CHAR && text_equals(name, "java/lang/Number"));
}

bool conversion_exists(const Class *from, const Class *to, bool is_strict)
{
    if (class_is_primitive(from))
        return class_is_primitive(to) ? widens(from->primitive_type, to->primitive_type)
                                      : holds_box(to, from->primitive_type);
    if (!class_is_primitive(to))
        return !is_strict || class_is_subtype(from, to);
    if (boxed_type(from) != TYPE_OBJECT)
        return widens(boxed_type(from), to->primitive_type);
    return !is_strict && !text_equals(from->name->text, "java/lang/Void");
}

static void emit_widening(ClassWriter *writer, BasicType from, BasicType to)
{
    static const Opcode opcodes[TYPE_OBJECT][TYPE_OBJECT] = {
        [TYPE_INT] = {[TYPE_LONG] = OP_I2L, [TYPE_FLOAT] = OP_I2F, [TYPE_DOUBLE] = OP_I2D},
        [TYPE_LONG] = {[TYPE_FLOAT] = OP_L2F, [TYPE_DOUBLE] = OP_L2D},
        [TYPE_FLOAT] = {[TYPE_DOUBLE] = OP_F2D},
    };
    Opcode opcode = opcodes[descriptor_basic_types[from].computed][to];
    if (opcode != OP_NOP)
        class_writer_emit(writer, opcode);
}

void conversion_emit_boxing(ClassWriter *writer, BasicType primitive)
{
    const char *box = shortcut_box_name(primitive);
    class_writer_emit_member(
        writer, OP_INVOKESTATIC, box, "valueOf",
        message_format(writer->arena, "(%c)L%s;", descriptor_basic_types[primitive].letter, box));
}

void conversion_emit_unboxing(ClassWriter *writer, const char *box, BasicType primitive)
{
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, box,
                             message_format(writer->arena, "%sValue", descriptor_basic_types[primitive].name),
                             (char[]){'(', ')', descriptor_basic_types[primitive].letter, 0});
}

static void emit_to_primitive(ClassWriter *writer, const Class *from, BasicType to)
{
    BasicType type = boxed_type(from);
    const char *holder = from->name->text;
    if (type == TYPE_OBJECT) {
        type = to;
        holder = to > TYPE_CHAR ? "java/lang/Number" : shortcut_box_name(to);
        class_writer_emit_with(writer, OP_CHECKCAST, class_writer_class(writer, holder));
    }
    conversion_emit_unboxing(writer, holder, type);
    emit_widening(writer, type, to);
}

void conversion_emit(ClassWriter *writer, const Class *from, const Class *to)
{
    BasicType type = from->primitive_type;
    if (class_is_primitive(from) && class_is_primitive(to)) {
        emit_widening(writer, type, to->primitive_type);
    } else if (class_is_primitive(from)) {
        conversion_emit_boxing(writer, type);
    } else if (class_is_primitive(to)) {
        emit_to_primitive(writer, from, to->primitive_type);
    } else if (!class_is_subtype(from, to) ||
               (from != to && class_is_interface(class_element(from)) && to != known_classes[KNOWN_Object])) {
        /* The verifier lets any object pass for an interface, so that type proves nothing. */
        class_writer_emit_with(writer, OP_CHECKCAST, class_writer_class(writer, to->name->text));
    }
}
