#include "jit/ir/builder.h"

#include "jit/ir/fold.h"
#include "jit/ir/stamp.h"
#include "jit/ir/transcript.h"
#include "runtime/model/known.h"

Node *builder_new_constant(Graph *graph, IrType type, int64_t bits)
{
    Node *node = node_new(graph, IR_CONSTANT, type, 0, NULL);
    node->bits = type == IR_I32 ? (int32_t)bits : type == IR_F32 ? (uint32_t)bits : bits;
    if (type_is_integer(type))
        node->stamp = stamp_range(node->bits, node->bits);
    return node;
}

Node *build_int(Builder *builder, int32_t value)
{
    return builder_new_constant(builder->graph, IR_I32, value);
}

Node *build_long(Builder *builder, int64_t value)
{
    return builder_new_constant(builder->graph, IR_I64, value);
}

Node *build_pointer(Builder *builder, const void *pointer)
{
    transcript_note_address(builder->graph->compilation, pointer);
    return build_long(builder, (intptr_t)pointer);
}

Node *build_null(Builder *builder)
{
    return builder_new_constant(builder->graph, IR_REF, 0);
}

Node *build_node(Builder *builder, IrOp op, IrType type, uint32_t input_count, Node *const *inputs)
{
    Node *node = node_new(builder->graph, op, type, input_count, inputs);
    node_insert(builder->block, builder->before, node);
    return node;
}

Node *build_folded(Builder *builder, Node *node)
{
    Node *value = fold_node(builder, node);
    if (value == node)
        node_insert(builder->block, builder->before, node);
    return value;
}

Node *build_unary(Builder *builder, IrOp op, IrType type, Node *value)
{
    return build_folded(builder, node_new(builder->graph, op, type, NODES(value)));
}

Node *build_binary(Builder *builder, IrOp op, Node *left, Node *right)
{
    bool is_test = op_is_comparison(op) || op_is_overflow_test(op) || op == IR_IS_SUBTYPE;
    return build_folded(builder,
                        node_new(builder->graph, op, is_test ? IR_I32 : left->type, NODES(left, right)));
}

Node *build_with(Builder *builder, IrOp op, Node *left, int64_t right)
{
    return build_binary(builder, op, left,
                        builder_new_constant(builder->graph, op_is_shift(op) ? IR_I32 : left->type, right));
}

Node *build_select(Builder *builder, Node *condition, Node *if_true, Node *if_false)
{
    return build_folded(
        builder, node_new(builder->graph, IR_SELECT, if_true->type, NODES(condition, if_true, if_false)));
}

Node *build_is_pointer(Builder *builder, Node *address, const void *pointer)
{
    return build_binary(builder, IR_EQUAL, address, build_pointer(builder, pointer));
}

Node *build_is_null(Builder *builder, Node *reference)
{
    return build_binary(builder, IR_EQUAL, reference, build_null(builder));
}

Node *build_not(Builder *builder, Node *condition)
{
    return build_with(builder, IR_XOR, condition, 1);
}

Node *build_instance_of(Builder *builder, Node *reference, Class *class)
{
    Node *test = node_new(builder->graph, IR_INSTANCE_OF, IR_I32, NODES(reference));
    test->class = class;
    return build_folded(builder, test);
}

Node *build_refine(Builder *builder, Node *reference, Node *anchor, Stamp stamp)
{
    Node *refined = node_new(builder->graph, IR_REFINE, IR_REF, NODES(reference, anchor));
    refined->stamp = stamp;
    return build_folded(builder, refined);
}

/* Memory outside the heap shares the alias of byte[], so that a base which may be either has one too. */
Alias builder_alias_of_base(const Node *base)
{
    const Class *class = base->stamp.class;
    if (base->op == IR_CONSTANT || (class && class == known_primitive_arrays[TYPE_BYTE]))
        return alias_of_array(TYPE_BYTE);
    if (class && class_is_array(class) && base->stamp.is_non_null)
        return builder_element_access(class->component->primitive_type).alias;
    return ALIAS_ANY;
}

Node *build_load(Builder *builder, Node *base, Node *index, IrAccess access)
{
    Node *load = node_new(builder->graph, IR_LOAD, ir_type_of_memory(access.type), NODES(base, index, NULL));
    load->access = access;
    return build_folded(builder, load);
}

/* A load from an array of references has its type from a cast of the array, or from the check of the store.
 * `value` depends on neither, so code that relies on the type could be hoisted above them. Refining it at an
 * anchor here keeps such code in place. */
Node *build_loaded_value(Builder *builder, const Node *load, Node *value)
{
    bool is_typed_element =
        load->type == IR_REF && load->access.alias == alias_of_array(TYPE_OBJECT) && load->stamp.class;
    if (!is_typed_element || stamp_is_subtype(value->stamp, load->stamp.class) == ANSWER_YES)
        return value;
    return build_refine(builder, value, build_node(builder, IR_ANCHOR, IR_VOID, 0, NULL), load->stamp);
}

Node *build_store(Builder *builder, Node *base, Node *index, IrAccess access, Node *value)
{
    Node *store = node_new(builder->graph, IR_STORE, IR_VOID, NODES(base, index, value));
    store->access = access;
    return build_folded(builder, store);
}

Node *build_native_call(Builder *builder, IrOp op, IrType type, const void *function, uint32_t count,
                        Node *const *arguments)
{
    Node *call = build_node(builder, op, type, count, arguments);
    call->call.function = function;
    return call;
}

IrAccess builder_element_access(BasicType element)
{
    MemoryType type = ir_memory_of_basic(element);
    return (IrAccess){.offset = ARRAY_DATA_OFFSET,
                      .scale = (uint8_t)ir_memory_size_shift(type),
                      .type = type,
                      /* baload and bastore serve both boolean[] and byte[], so the two share an alias. */
                      .alias = alias_of_array(element == TYPE_BOOLEAN ? TYPE_BYTE : element)};
}

Node *build_exit(Builder *builder, IrOp op, uint32_t input_count, Node *const *inputs)
{
    Node *exit = build_node(builder, op, IR_VOID, input_count, inputs);
    builder->block = NULL;
    return exit;
}

void build_goto(Builder *builder, Block *target)
{
    block_link(builder->graph, builder->block, target);
    build_exit(builder, IR_GOTO, 0, NULL);
}

Block *build_branch(Builder *builder, Node *condition, float probability)
{
    Block *from = builder->block;
    if (!from || condition->op == IR_CONSTANT) {
        if (from && condition->bits)
            return NULL;
        builder->block = NULL;
        return from;
    }
    Block *sides[] = {block_new(builder->graph, from->frequency * probability),
                      block_new(builder->graph, from->frequency * (1 - probability))};
    bool negated = false;
    condition = fold_negations(condition, &negated);
    build_node(builder, IR_BRANCH, IR_VOID, NODES(condition))->probability =
        negated ? 1 - probability : probability;
    block_link(builder->graph, from, sides[negated]);
    block_link(builder->graph, from, sides[!negated]);
    builder->block = sides[0];
    return sides[1];
}

Node *build_phi(Builder *builder, Node *const *values)
{
    Node *phi = node_new_phi(builder->graph, builder->block, values[0]->type);
    for (uint32_t i = 0; i < phi->input_count; i++)
        phi->inputs[i] = values[i];
    Node *value = fold_node(builder, phi);
    if (value != phi)
        node_remove(phi);
    return value;
}

void join_add(Builder *builder, Join *join, Node *value)
{
    if (!builder->block)
        return;
    ARENA_PUSH(builder->graph->arena, join->blocks, builder->block);
    ARENA_PUSH(builder->graph->arena, join->values, value);
    builder->block = NULL;
}

void join_if(Builder *builder, Join *join, Node *condition, float probability, Node *value)
{
    Block *otherwise = build_branch(builder, condition, probability);
    join_add(builder, join, value);
    builder->block = otherwise;
}

Node *join_finish(Builder *builder, Join *join)
{
    ASSERT(!builder->block);
    if (join->blocks.count == 0)
        return NULL;
    Node *first = join->values.at[0];
    if (join->blocks.count == 1) {
        builder->block = join->blocks.at[0];
        return first;
    }
    Block *merged = block_new(builder->graph, 0);
    VECTOR_EACH (block, join->blocks) {
        merged->frequency += (*block)->frequency;
        builder->block = *block;
        build_goto(builder, merged);
    }
    builder->block = merged;
    return first ? build_phi(builder, join->values.at) : NULL;
}
