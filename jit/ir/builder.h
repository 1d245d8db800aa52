/* jit/ir/builder.h: making nodes at a place in the graph, folded as they are made. */
#pragma once
#include "jit/ir/graph.h"

typedef struct Builder {
    Graph *graph;
    Block *block; /* NULL once control has left, and then nothing may be built */
    Node *before; /* NULL: at the block's end */
} Builder;

static inline Builder builder_before(Graph *graph, Node *node)
{
    return (Builder){graph, node->block, node};
}

/* Spreads values as the (count, array) that the functions below take. */
#define NODES(...) COUNT_OF(((Node *[]){__VA_ARGS__})), ((Node *[]){__VA_ARGS__})

/* The chance of an edge that is thought never to be taken. */
#define RARELY 1e-5F

Node *builder_new_constant(Graph *graph, IrType type, int64_t bits);
Node *build_int(Builder *builder, int32_t value);
Node *build_long(Builder *builder, int64_t value);
/* Every address of the runtime's enters a graph here, and so becomes a symbol: see transcript.h. */
Node *build_pointer(Builder *builder, const void *pointer);
Node *build_null(Builder *builder);

/* Inserts a new node as it is. */
Node *build_node(Builder *builder, IrOp op, IrType type, uint32_t input_count, Node *const *inputs);

/* Inserts a complete node, unless it folds. Returns its value. */
Node *build_folded(Builder *builder, Node *node);

Node *build_unary(Builder *builder, IrOp op, IrType type, Node *value);
/* Of the type of `left`, or IR_I32 for a comparison. */
Node *build_binary(Builder *builder, IrOp op, Node *left, Node *right);
/* The same, with a constant of the type that `op` takes on its right. */
Node *build_with(Builder *builder, IrOp op, Node *left, int64_t right);
Node *build_select(Builder *builder, Node *condition, Node *if_true, Node *if_false);
Node *build_is_pointer(Builder *builder, Node *address, const void *pointer);
Node *build_is_null(Builder *builder, Node *reference);
Node *build_not(Builder *builder, Node *condition);
Node *build_instance_of(Builder *builder, Node *reference, Class *class);
Node *build_refine(Builder *builder, Node *reference, Node *anchor, Stamp stamp);

Node *build_load(Builder *builder, Node *base, Node *index, IrAccess access);
/* What may replace `load`, which is known to give `value`. */
Node *build_loaded_value(Builder *builder, const Node *load, Node *value);
Node *build_store(Builder *builder, Node *base, Node *index, IrAccess access, Node *value);
/* A call of a C function: IR_CALL_NATIVE, IR_CALL_RUNTIME, IR_CALL_LEAF or IR_CALL_C. */
Node *build_native_call(Builder *builder, IrOp op, IrType type, const void *function, uint32_t count,
                        Node *const *arguments);

/* Of a member of the VM's own structures. */
static inline IrAccess runtime_access(MemoryType type, size_t offset)
{
    return (IrAccess){.offset = (int32_t)offset, .type = type, .alias = ALIAS_RUNTIME};
}

static inline IrAccess immutable_access(MemoryType type, size_t offset)
{
    return (IrAccess){.offset = (int32_t)offset, .type = type, .alias = ALIAS_IMMUTABLE};
}

IrAccess builder_element_access(BasicType element);

/* The alias of all that Unsafe can reach from this reference, which is null for memory outside the heap. */
Alias builder_alias_of_base(const Node *base);

/* ---- Control flow, for a builder at the end of a block that has no terminator ---- */

/* Ends the block with an op that has no successor. */
Node *build_exit(Builder *builder, IrOp op, uint32_t input_count, Node *const *inputs);
void build_goto(Builder *builder, Block *target);

/* Goes on where `condition` is true, which has `probability`, and returns the block where it is false. If
 * the condition is constant, one of the two is NULL. */
Block *build_branch(Builder *builder, Node *condition, float probability);

/* At the top of the builder's block, unless it folds. There is one value for each predecessor. */
Node *build_phi(Builder *builder, Node *const *values);

/* Paths that meet again, each with a value or all with NULL. {0} has none yet. */
typedef struct Join {
    BlockList blocks;
    NodeList values;
} Join;

/* Sends the builder's path, if it has one, to the join. */
void join_add(Builder *builder, Join *join, Node *value);
/* Sends the paths on which `condition` is true to the join, and goes on with the others. */
void join_if(Builder *builder, Join *join, Node *condition, float probability, Node *value);
/* Goes on after the join, and returns its value. */
Node *join_finish(Builder *builder, Join *join);
