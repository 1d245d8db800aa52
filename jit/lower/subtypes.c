/* Subtype tests and interface dispatch, over the tables of runtime/model/class.h. */
#include "jit/ir/transcript.h"
#include "jit/lower/expand.h"
#include "runtime/link/subtyping.h"

/* The bits are few, so a test that runs less often than this in each call asks for none. Chosen, not
 * measured. */
#define LEAST_FREQUENCY_FOR_BIT 0.01F

/* For a number that depends on a class's address, or on the order in which classes were met. */
static Node *varying(Builder *b, Node *number)
{
    return transcript_note_number(b->graph->compilation, number);
}

static Node *load_word(Builder *b, Node *base, Node *index, size_t offset)
{
    IrAccess access = immutable_access(MEMORY_I64, offset);
    access.scale = index ? 3 : 0;
    return build_load(b, base, index, access);
}

/* Zero if the place that this hash gives holds `super`, and else positive. */
static Node *probe_secondaries(Builder *b, Node *table, Node *mask, Node *super, int way)
{
    Node *hash = build_with(b, IR_SHIFT_RIGHT_UNSIGNED,
                            build_with(b, IR_MULTIPLY, super, (int64_t)secondary_factors[way]), 32);
    Node *place = build_binary(b, IR_AND, mask, varying(b, build_unary(b, IR_CONVERT, IR_I32, hash)));
    IrAccess entry = immutable_access(MEMORY_I32, 0);
    entry.scale = 2;
    return build_binary(b, IR_XOR, build_load(b, table, build_unary(b, IR_ZERO_EXTEND, IR_I64, place), entry),
                        varying(b, build_unary(b, IR_CONVERT, IR_I32, super)));
}

static Node *is_secondary_subtype(Builder *b, Node *class, Node *super)
{
    Node *table = load_word(b, class, NULL, offsetof(Class, secondary_table));
    Node *mask = build_load(b, class, NULL, immutable_access(MEMORY_I32, offsetof(Class, secondary_mask)));
    Node *first = probe_secondaries(b, table, mask, super, 0);
    return build_with(b, IR_EQUAL,
                      build_binary(b, IR_MIN, first, probe_secondaries(b, table, mask, super, 1)), 0);
}

static Node *is_secondary_subtype_of_constant(Builder *b, Node *class, Class *super)
{
    Compilation *compilation = b->graph->compilation;
    bool deserves_bit = compilation->tier >= TIER_OPTIMISED && b->block->frequency >= LEAST_FREQUENCY_FOR_BIT;
    /* Code for the AOT cache does not count on a bit that some other compilation has asked for. */
    uint32_t bit = deserves_bit || !compilation->transcript ? super->own_bit : 0;
    if (!bit && deserves_bit) {
        COMPILATION_SEES_HEAP(compilation);
        bit = subtyping_give_bit(compilation->thread, compilation_hold_class(compilation, super));
    }
    if (!bit)
        return is_secondary_subtype(b, class, build_pointer(b, super));
    tally_add(b->graph, GAIN_SUPERTYPE_BIT);
    Node *offset = build_long(b, (int64_t)(offsetof(Class, supertype_bits) + bit / 32 * sizeof(uint32_t)));
    Node *word = build_load(b, class, varying(b, offset), immutable_access(MEMORY_I32, 0));
    Node *mask = varying(b, build_int(b, (int32_t)(1U << bit % 32)));
    return build_not(b, build_with(b, IR_EQUAL, build_binary(b, IR_AND, word, mask), 0));
}

static Node *is_subtype_of_constant(Builder *b, Node *class, Class *super)
{
    if (class_element(super)->access & ACC_FINAL)
        return build_is_pointer(b, class, super);
    if (super->display_index == DISPLAY_SIZE)
        return is_secondary_subtype_of_constant(b, class, super);
    size_t offset = offsetof(Class, display) + super->display_index * sizeof *super->display;
    return build_is_pointer(b, build_load(b, class, NULL, immutable_access(MEMORY_U32, offset)), super);
}

Node *expand_instance_of(Builder *b, Node *node)
{
    Join done = {0};
    join_if(b, &done, build_is_null(b, node->inputs[0]), 0.05F, build_int(b, 0));
    if (b->block) {
        Node *class = expand_load_class_of(b, node->inputs[0]);
        bool is_leaf = compilation_is_leaf_class(b->graph->compilation, node->class);
        join_add(b, &done,
                 is_leaf ? build_is_pointer(b, class, node->class)
                         : is_subtype_of_constant(b, class, node->class));
    }
    return join_finish(b, &done);
}

Node *expand_is_subtype(Builder *b, Node *node)
{
    Node *class = node->inputs[0], *super = node->inputs[1];
    if (super->op == IR_CONSTANT)
        return is_subtype_of_constant(b, class, (Class *)super->bits);

    Node *depth = build_load(b, super, NULL, immutable_access(MEMORY_U8, offsetof(Class, display_index)));
    IrAccess entry = immutable_access(MEMORY_U32, offsetof(Class, display));
    entry.scale = 2;
    Join done = {0};
    Block *secondary = build_branch(b, build_with(b, IR_LESS, depth, DISPLAY_SIZE), 0.9F);
    if (b->block)
        join_add(b, &done,
                 build_binary(b, IR_EQUAL,
                              build_load(b, class, build_unary(b, IR_ZERO_EXTEND, IR_I64, depth), entry),
                              super));
    b->block = secondary;
    if (b->block)
        join_add(b, &done, is_secondary_subtype(b, class, super));
    return join_finish(b, &done);
}

Node *expand_interface_target(Builder *b, Node *node)
{
    Node *class = node->inputs[0];
    Node *selector = varying(b, build_long(b, node->call.method->dispatch_index));
    Node *table = build_load(b, class, NULL, runtime_access(MEMORY_I64, offsetof(Class, interface_table)));
    Node *home = build_binary(b, IR_AND, load_word(b, table, NULL, offsetof(InterfaceTable, mask)), selector);
    static_assert(sizeof(InterfaceEntry) == 2 * sizeof(uint64_t));
    Node *index = build_with(b, IR_SHIFT_LEFT, home, 1);
    IrAccess word = runtime_access(MEMORY_I64, offsetof(InterfaceTable, entries[0].selector));
    word.scale = 3;
    word.order = ORDER_ACQUIRE;

    Join done = {0};
    Block *missed =
        build_branch(b, build_binary(b, IR_EQUAL, build_load(b, table, index, word), selector), 0.99F);
    word.offset = offsetof(InterfaceTable, entries[0].target);
    word.order = ORDER_PLAIN;
    join_add(b, &done, build_load(b, table, index, word));
    b->block = missed;
    /* The Java call that follows loses the registers anyway. */
    join_add(b, &done,
             build_native_call(b, IR_CALL_C, IR_I64, class_cached_interface_target,
                               NODES(class, build_pointer(b, node->call.method))));
    return join_finish(b, &done);
}
