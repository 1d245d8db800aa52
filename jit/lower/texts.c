/* Fills the array of a string that is joined from parts.
 *
 * The parts are written from the last to the first, in whole words that end where the part does. What such a
 * word spills before its part is overwritten by the next part to be written. The first part may spill into
 * the array's length, which is therefore written last. No other thread reads a new array, not even the
 * marker.
 */
#include "jit/ir/privacy.h"
#include "jit/ir/words.h"
#include "jit/lower/expand.h"
#include "runtime/object/allocate.h"
#include "runtime/object/decimal.h"

/* In bytes. These weigh inline code against a call, and were chosen, not measured. */
enum { SHORT_PART = 2 * WORD_SIZE, LONGEST_LITERAL = 8 * WORD_SIZE };

/* One part, and its place in the new array. The numbers are IR_I64. */
typedef struct TextPart {
    Node *array, *value, *start, *length;
} TextPart;

static IrAccess word_at(int32_t offset)
{
    return words_access(MEMORY_I64, offset, alias_of_array(TYPE_BYTE));
}

/* Stores the word that ends `end` bytes into the part. */
static void store_word(Builder *b, TextPart part, Node *end, Node *word)
{
    bool is_constant = end->op == IR_CONSTANT;
    build_store(b, part.array, is_constant ? part.start : build_binary(b, IR_ADD, part.start, end),
                word_at((is_constant ? (int32_t)end->bits : 0) - WORD_SIZE), word);
}

static Node *word_ending(Builder *b, const char *text, size_t end)
{
    int64_t word = 0;
    size_t count = MIN(end, sizeof word);
    memcpy((char *)&word + sizeof word - count, text + end - count, count);
    return build_long(b, word);
}

static bool write_literal(Builder *b, TextPart part)
{
    Node *value = unrefined(part.value);
    if (value->op != IR_OBJECT)
        return false;
    COMPILATION_SEES_HEAP(b->graph->compilation);
    const Object *literal = compilation_object_of(b->graph->compilation, value);
    if (array_length(literal) > LONGEST_LITERAL || !privacy_admits_text(b->graph->compilation, literal))
        return false;
    for (int32_t end = array_length(literal); end > 0; end -= WORD_SIZE)
        store_word(b, part, build_long(b, end), word_ending(b, ARRAY_ELEMENTS(char, literal), (size_t)end));
    return true;
}

static Node *address_of_element(Builder *b, Node *array, Node *index)
{
    Node *first =
        build_with(b, IR_ADD, build_node(b, IR_ADDRESS_OF, IR_I64, NODES(array)), ARRAY_DATA_OFFSET);
    return build_binary(b, IR_ADD, first, index);
}

/* A word that starts before the source's first byte reads its length. */
static void write_string(Builder *b, TextPart part)
{
    Join done = {0};
    if (words_are_worthwhile(b)) {
        Block *longer = build_branch(b, build_with(b, IR_BELOW, part.length, SHORT_PART + 1), 0.8F);
        for (int32_t back = 0; b->block && back < SHORT_PART; back += WORD_SIZE) {
            Node *end = build_with(b, IR_MAX, build_with(b, IR_SUBTRACT, part.length, back), 0);
            store_word(b, part, end, build_load(b, part.value, end, word_at(-WORD_SIZE)));
        }
        join_add(b, &done, NULL);
        b->block = longer;
    }
    if (b->block)
        build_native_call(b, IR_CALL_C, IR_VOID, memcpy,
                          NODES(address_of_element(b, part.array, part.start),
                                address_of_element(b, part.value, build_long(b, 0)), part.length))
            ->call.writes = alias_of_array(TYPE_BYTE);
    join_add(b, &done, NULL);
    join_finish(b, &done);
}

static void write_part(Builder *b, MemoryType type, TextPart part)
{
    switch (type) {
    case MEMORY_REF:
        if (!write_literal(b, part))
            write_string(b, part);
        break;
    case MEMORY_U8:
        store_word(b, part, part.length,
                   build_select(b, part.value, word_ending(b, "true", strlen("true")),
                                word_ending(b, "false", strlen("false"))));
        break;
    case MEMORY_U16:
        build_store(b, part.array, part.start, words_access(MEMORY_U8, 0, alias_of_array(TYPE_BYTE)),
                    part.value);
        break;
    default:
        build_native_call(b, IR_CALL_C, IR_VOID, decimal_write,
                          NODES(address_of_element(b, part.array, part.start), part.length,
                                build_unary(b, IR_CONVERT, IR_I64, part.value)))
            ->call.writes = alias_of_array(TYPE_BYTE);
    }
}

Node *expand_new_text(Builder *b, Node *node)
{
    Node *class = node->inputs[0], *length = node->inputs[1];
    Join no_room = {0}, made = {0};
    join_add(b, &made, expand_take_array(b, class, length, build_int(b, 0), 0, &no_room));
    join_finish(b, &no_room);
    join_add(b, &made, expand_call_runtime(b, node, IR_REF, allocate_array, NODES(class, length)));

    TextPart part = {.array = join_finish(b, &made)};
    Node *total = part.start = build_unary(b, IR_ZERO_EXTEND, IR_I64, length);
    for (uint32_t i = node->allocation->field_count; i--;) {
        part.value = node->inputs[2 + 2 * i];
        part.length = build_unary(b, IR_ZERO_EXTEND, IR_I64, node->inputs[3 + 2 * i]);
        part.start = i ? build_binary(b, IR_SUBTRACT, part.start, part.length) : build_long(b, 0);
        write_part(b, node->allocation->fields[i].type, part);
    }
    expand_initialise_word(b, part.array, ARRAY_LENGTH_OFFSET, total);
    return part.array;
}
