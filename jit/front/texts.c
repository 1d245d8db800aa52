#include "jit/front/texts.h"

#include "base/flags.h"
#include "runtime/invoke/shortcut.h"
#include "runtime/object/decimal.h"

bool text_may_join(void)
{
    return flags.OptimizeStringConcat && flags.CompactStrings && known_classes[KNOWN_String]->is_stock &&
           !debugging_watches_library;
}

const JoinedText *text_empty(Parser *p, Class *class)
{
    return arena_copy(p->b->graph->arena, &(JoinedText){.layout = {.class = class, .is_text = true}},
                      sizeof(JoinedText));
}

/* All chains share StringBuilder.append(Object), so a failure in it is noted at its call. */
static Node *speculate(Parser *p, Node *condition)
{
    Node *guard = invoke_speculate(p, condition);
    if (guard->op == IR_GUARD && p->method->intrinsic == INTRINSIC_BUILDER_APPEND_OBJECT) {
        guard->exit.method = p->caller->method;
        guard->exit.bci = p->caller->instruction.bci;
    }
    return guard;
}

static Node *speculate_not_null(Parser *p, Node *reference)
{
    Node *anchor = speculate(p, build_not(p->b, build_is_null(p->b, reference)));
    return parser_refine(p, reference, anchor, (Stamp){.is_non_null = true});
}

static const Field *string_field(uint32_t offset)
{
    return class_field_at(known_classes[KNOWN_String], offset, false);
}

static Node *latin1_bytes_of(Parser *p, Node *string)
{
    Builder *b = p->b;
    string = speculate_not_null(p, string);
    Node *coder = parser_load_field(p, string, string_field(known_offsets.String_coder));
    speculate(p, build_with(b, IR_EQUAL, coder, 0));
    Node *bytes =
        speculate_not_null(p, parser_load_field(p, string, string_field(known_offsets.String_value)));
    speculate(p, build_with(b, IR_LESS, build_unary(b, IR_LENGTH, IR_I32, bytes), TEXT_LONGEST));
    return bytes;
}

const JoinedText *text_with(Parser *p, const JoinedText *text, BasicType type, Node *value)
{
    if (type == TYPE_OBJECT)
        value = latin1_bytes_of(p, value);
    else if (type == TYPE_CHAR)
        speculate(p, build_with(p->b, IR_BELOW, value, UINT8_MAX + 1));
    else if (type == TYPE_BOOLEAN) /* bytecode may pass any int, and the library takes all but 0 for true */
        value = build_not(p->b, build_with(p->b, IR_EQUAL, value, 0));

    Arena *arena = p->b->graph->arena;
    uint32_t count = text->layout.field_count;
    JoinedText *longer = arena_copy(arena, text, sizeof *text);
    longer->layout.field_count++;
    longer->layout.fields = ARENA_ARRAY(arena, IrAccess, count + 1);
    longer->parts = ARENA_ARRAY(arena, Node *, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        longer->layout.fields[i] = text->layout.fields[i];
        longer->parts[i] = text->parts[i];
    }
    longer->layout.fields[count] = (IrAccess){.type = ir_memory_of_basic(type)};
    longer->parts[count] = value;
    return longer;
}

static Node *length_of_part(Builder *b, MemoryType type, Node *part)
{
    switch (type) {
    case MEMORY_REF: return build_unary(b, IR_LENGTH, IR_I32, part);
    case MEMORY_U8: return build_binary(b, IR_SUBTRACT, build_int(b, strlen("false")), part);
    case MEMORY_U16: return build_int(b, 1);
    default: {
        Node *length = build_native_call(b, IR_CALL_C, IR_I32, decimal_length,
                                         NODES(build_unary(b, IR_CONVERT, IR_I64, part)));
        length->call.is_pure = true;
        length->stamp = stamp_range(1, DECIMAL_LONGEST);
        return length;
    }
    }
}

Node *text_to_string(Parser *p, const JoinedText *text)
{
    Builder *b = p->b;
    Class *bytes_class = known_primitive_arrays[TYPE_BYTE];
    Node *bytes = node_new(b->graph, IR_NEW_TEXT, IR_REF, NODES(build_pointer(b, bytes_class), NULL));
    bytes->allocation = &text->layout;
    Node *total = build_int(b, 0);
    for (uint32_t i = 0; i < text->layout.field_count; i++) {
        Node *length = length_of_part(b, text->layout.fields[i].type, text->parts[i]);
        node_add_input(b->graph, bytes, text->parts[i]);
        node_add_input(b->graph, bytes, length);
        total = build_binary(b, IR_ADD, total, length);
    }
    bytes->inputs[1] = total;
    /* The releases differ in whether an empty result is a new string. */
    speculate(p, build_with(b, IR_BELOW, build_with(b, IR_SUBTRACT, total, 1), TEXT_LONGEST));
    node_insert(b->block, b->before, parser_finish_allocation(p, bytes, bytes_class));

    IrAccess value =
        compilation_field_access(p->front->compilation, string_field(known_offsets.String_value));
    tally_add(b->graph, GAIN_JOINED_TEXT);
    return parser_allocate_initialised(p, known_classes[KNOWN_String], &value, NODES(bytes));
}

static const JoinedText *with_constant(Parser *p, const JoinedText *text, Class *adapter, uint32_t position)
{
    const Field *field = shortcut_concatenation_text(adapter, position);
    if (!field)
        return text;
    Node *mirror = compilation_object(p->front->compilation, adapter->mirror);
    return text_with(p, text, TYPE_OBJECT, parser_load_field(p, mirror, field));
}

/* The method that joins the operands of an invokedynamic concatenation: see shortcut_concatenation.c. */
bool invoke_as_concatenation(Parser *p, ParsedCall *call)
{
    if (!text_may_join() || !invoke_may_speculate(p) || 2 * call->argument_count >= TEXT_MOST_PARTS)
        return false;
    Class *adapter = call->method->holder;
    const JoinedText *text = with_constant(p, text_empty(p, NULL), adapter, 0);
    const char *type = call->method->descriptor->text + 1;
    for (uint32_t i = 0; i < call->argument_count; i++, type = descriptor_skip(type)) {
        text = text_with(p, text, descriptor_type(type), call->arguments[i]);
        text = with_constant(p, text, adapter, i + 1);
    }
    call->result = text_to_string(p, text);
    return true;
}

/* Integer.toString and Long.toString. The variant is the number's type. */
bool invoke_as_decimal(Parser *p, ParsedCall *call)
{
    if (!text_may_join())
        return false;
    call->result =
        text_to_string(p, text_with(p, text_empty(p, NULL), (BasicType)call->variant, call->arguments[0]));
    return true;
}
