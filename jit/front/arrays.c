/* The intrinsics that work on arrays. */
#include "jit/front/invoke.h"
#include "jit/ir/words.h"
#include "runtime/routine/routine.h"

bool invoke_as_check_index(Parser *p, ParsedCall *call)
{
    if (!invoke_may_speculate(p))
        return false;
    Node *index = call->arguments[0], *length = call->arguments[1];
    invoke_speculate_not_negative(p, length);
    invoke_speculate(p, build_binary(p->b, IR_BELOW, index, length));
    call->result = index;
    return true;
}

/* The library has checked the index, but no anchor ties this access to that check. So it is marked unsafe,
 * which keeps it where it stands. */
bool invoke_as_utf16_char(Parser *p, ParsedCall *call)
{
    IrAccess access = builder_element_access(TYPE_CHAR);
    access.alias = alias_of_array(TYPE_BYTE);
    access.is_unsafe = true;
    Node **in = call->arguments;
    if (call->method->intrinsic == INTRINSIC_UTF16_GET_CHAR)
        call->result = build_load(p->b, in[0], in[1], access);
    else
        parser_note_effect(p,
                           build_store(p->b, in[0], in[1], access, parser_narrow_to(p->b, in[2], TYPE_CHAR)));
    return true;
}

void invoke_speculate_room(Parser *p, Node *array, Node *index, Node *count)
{
    Builder *b = p->b;
    Node *room = build_binary(b, IR_SUBTRACT, build_unary(b, IR_LENGTH, IR_I32, array), index);
    invoke_speculate(p, build_not(b, build_binary(b, IR_LESS, room, count)));
}

/* A word that repeats `value`, which is an element of 1 << `scale` bytes. */
static Node *repeated(Builder *b, Node *value, unsigned scale)
{
    if (value->type == IR_I64)
        return value;
    uint64_t mask = UINT64_MAX >> (64 - (8 << scale));
    Node *bits = build_with(b, IR_AND, build_unary(b, IR_ZERO_EXTEND, IR_I64, value), (int64_t)mask);
    return build_with(b, IR_MULTIPLY, bits, (int64_t)(UINT64_MAX / mask));
}

/* Sends the path on which a few words cover the elements to `done`, having filled them. */
static void fill_by_words(Builder *b, Node *array, Node *from, Node *count, IrAccess element, Node *value,
                          Join *done)
{
    Node *size = build_with(b, IR_SHIFT_LEFT, build_unary(b, IR_ZERO_EXTEND, IR_I64, count), element.scale);
    Block *other = build_branch(b, words_can_cover(b, size, WORD_SIZE), 0.5F);
    if (b->block) {
        Node *first =
            build_with(b, IR_SHIFT_LEFT, build_unary(b, IR_ZERO_EXTEND, IR_I64, from), element.scale);
        Node *word = repeated(b, value, element.scale), *starts[COVERING_WORDS];
        words_cover(b, size, WORD_SIZE, starts);
        for (int i = 0; i < COVERING_WORDS; i++)
            build_store(b, array, build_binary(b, IR_ADD, first, starts[i]),
                        words_access(MEMORY_I64, 0, element.alias), word);
    }
    join_add(b, done, NULL);
    b->block = other;
}

/* Arrays.fill of booleans or integers. The variant says whether it has a range. */
bool invoke_as_fill(Parser *p, ParsedCall *call)
{
    /* Up to here, a constant count is stored by elements, which the other passes can see through. */
    enum { MOST_FILLED_SINGLY = 8 };
    Builder *b = p->b;
    if (!routine_of(call->method) || !invoke_may_speculate(p) || !words_are_worthwhile(b))
        return false;
    Node *const *in = call->arguments;
    Node *array = invoke_speculate_not_null(p, in[0]), *value = in[call->argument_count - 1];
    Node *from = build_int(b, 0), *count = build_unary(b, IR_LENGTH, IR_I32, array);
    if (call->variant) {
        from = in[1];
        count = build_binary(b, IR_SUBTRACT, in[2], from);
        invoke_speculate_not_negative(p, build_binary(b, IR_OR, from, count));
        invoke_speculate_room(p, array, from, count);
    }
    tally_add(b->graph, GAIN_INLINE_FILL);
    BasicType type = descriptor_type(call->method->descriptor->text + strlen("(["));
    IrAccess element = builder_element_access(type == TYPE_BOOLEAN ? TYPE_BYTE : type);
    value = parser_narrow_to(b, value, type);
    if (count->op == IR_CONSTANT && count->bits <= MOST_FILLED_SINGLY) {
        for (int64_t i = 0; i < count->bits; i++)
            parser_note_effect(p, build_store(b, array, build_with(b, IR_ADD, from, i), element, value));
        return true;
    }
    Join done = {0};
    fill_by_words(b, array, from, count, element, value, &done);
    if (b->block)
        invoke_as_routine(p, call);
    join_add(b, &done, NULL);
    parser_finish_join(p, &done);
    return true;
}
