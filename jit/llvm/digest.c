#include "jit/llvm/digest.h"

#include "base/flags.h"
#include "jit/ir/simd.h"
#include "jit/lower/backend.h"
#include "runtime/aot/stream.h"

typedef struct Outline {
    Graph *graph;
    LinkSymbols *symbols;
    uint32_t *places; /* by node: its place in the graph's order. Ids have gaps that do not matter */
    const Node *last_guard;
    AotWriter bytes;
} Outline;

#define ADD(outline, ...) add_all(outline, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static void add_all(Outline *o, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        aot_write_number(&o->bytes, numbers[i]);
}

static void add_float(Outline *o, float number)
{
    aot_write_bytes(&o->bytes, &number, sizeof number);
}

static void add_symbol_or_bits(Outline *o, uint32_t symbol, uint64_t bits)
{
    ADD(o, (uint32_t)(symbol + 1), symbol == NO_SYMBOL ? bits : o->symbols->list.at[symbol].range);
}

static void add_value(Outline *o, const Node *value)
{
    if (!value) {
        ADD(o, IR_OP_COUNT);
        return;
    }
    ADD(o, value->op, value->type);
    if (value->op == IR_CONSTANT)
        add_symbol_or_bits(o, symbols_number_constant(o->symbols, value), (uint64_t)value->bits);
    else
        ADD(o, value->op == IR_OBJECT ? value->index : o->places[value->id]);
}

static void add_access(Outline *o, const Node *node)
{
    IrAccess access = node->access;
    static_assert(sizeof access == 16, "digest the new member, if LLVM's code depends on it");
    ADD(o, (uint32_t)access.offset, access.scale, access.type, access.order, access.alias, access.is_unsafe,
        access.is_fresh);
    if (node->op == IR_LOAD && access.type == MEMORY_I32)
        ADD(o, (uint32_t)node->stamp.min, (uint32_t)node->stamp.max);
}

static void add_call(Outline *o, const Node *node)
{
    if (node->op != IR_CALL_C)
        ADD(o, backend_call_stub(node));
    add_symbol_or_bits(o, symbols_number_function(o->symbols, node->call.function),
                       (uintptr_t)node->call.function);
}

/* Sharing an exit is an equivalence, so this says which guards may share one with any before them. */
static void add_guard(Outline *o, const Node *guard)
{
    ADD(o, guard->exit.negated, guard->exit.is_expected,
        o->last_guard && backend_can_share_exit(o->last_guard, guard));
    o->last_guard = guard;
}

/* An op that is not listed has its first word digested, which is zero for most. */
static void add_details(Outline *o, const Node *node)
{
    switch (node->op) {
    case IR_LOAD ... IR_FENCE: add_access(o, node); break;
    case IR_CALL_NATIVE ... IR_CALL_C: add_call(o, node); break;
    case IR_GUARD: add_guard(o, node); break;
    case IR_CALL:
    case IR_DEOPTIMIZE: break; /* only their Sites tell them apart */
    case IR_ZERO_EXTEND: ADD(o, node->inputs[0]->stamp.min >= 0); break;
    case IR_SIMD_CONSTANT: aot_write_bytes(&o->bytes, (const void *)node->bits, simd_size(node->type)); break;
    case IR_SWITCH:
        ADD(o, node->table->count);
        for (uint32_t i = 0; i < node->table->count; i++)
            ADD(o, (uint32_t)node->table->keys[i], node->table->successors[i]);
        break;
    default: ADD(o, (uint64_t)node->bits);
    }
}

/* Of a frame state, LLVM sees only the values that it must locate. */
static void add_node(Outline *o, const Node *node)
{
    ADD(o, node->op, node->type, node->never_wraps, node->input_count, node->state != NULL);
    for (uint32_t i = 0; i < node->input_count; i++)
        add_value(o, node->inputs[i]);
    add_details(o, node);
    if (!node->state)
        return;
    NodeList values = backend_site_values(o->graph, node);
    ADD(o, values.count);
    VECTOR_EACH (value, values)
        add_value(o, *value);
}

static void add_blocks(Outline *o, BlockList blocks)
{
    ADD(o, blocks.count);
    VECTOR_EACH (block, blocks)
        ADD(o, (*block)->order);
}

/* The loops and dominators follow from the edges. */
static void add_block(Outline *o, const Block *block)
{
    add_float(o, block->frequency);
    ADD(o, block->advice);
    add_blocks(o, block->predecessors);
    add_blocks(o, block->successors);
    EACH_NODE (node, block)
        add_node(o, node);
    ADD(o, IR_OP_COUNT);
}

static void add_circumstances(Outline *o, const Compilation *compilation)
{
    ADD(o, ir_type_of_basic(compilation->method->result_type), compilation->has_vectors);
    add_float(o, compilation->tight_loop_share);
    ADD(o, object_ref_encoding.base, object_ref_encoding.shift);
    ADD(o, (uint64_t)flags.UseAVX, flags.UseSuperWord, flag_was_given(FLAG_MaxVectorSize),
        (uint64_t)flags.MaxVectorSize);
}

AotKey digest_of_graph(Graph *graph, LinkSymbols *symbols)
{
    Outline o = {graph, symbols, .places = ARENA_ARRAY(graph->arena, uint32_t, graph->node_count)};
    uint32_t count = 0;
    EACH_BLOCK (block, graph)
        EACH_NODE (node, block)
            o.places[node->id] = count++;
    add_circumstances(&o, graph->compilation);
    EACH_BLOCK (block, graph)
        add_block(&o, block);
    AotKey key = aot_key_of_bytes(o.bytes.at, o.bytes.count);
    VECTOR_FREE(o.bytes);
    return key;
}
