/* Liveness of references, by walking up from each use to the definition. */
#include "jit/llvm/translator.h"

typedef struct LiveReferenceWalk {
    Graph *graph;
    uint32_t *numbers; /* by node: its place among the references, plus one */
    NodeList references;
    Bitset *at_top;
    BlockList work;
} LiveReferenceWalk;

static bool is_tracked(const Node *node)
{
    return node && node->type == IR_REF && node->block;
}

static void make_live_at_top(LiveReferenceWalk *w, Block *block, const Node *value)
{
    uint32_t number = w->numbers[value->id] - 1;
    ARENA_PUSH(w->graph->arena, w->work, block);
    while (w->work.count) {
        block = VECTOR_POP(w->work);
        if (block == value->block || bitset_has(w->at_top[block->id], number))
            continue;
        bitset_add(w->at_top[block->id], number);
        VECTOR_EACH (predecessor, block->predecessors)
            ARENA_PUSH(w->graph->arena, w->work, *predecessor);
    }
}

/* The references that a node other than a phi uses. */
static NodeList uses_of(Graph *graph, const Node *node, NodeList *scratch)
{
    scratch->count = 0;
    NodeList in_state = node->state ? backend_site_values(graph, node) : (NodeList){0};
    for (uint32_t i = 0; i < node->input_count + in_state.count; i++) {
        Node *value = i < node->input_count ? node->inputs[i] : in_state.at[i - node->input_count];
        if (is_tracked(value))
            ARENA_PUSH(graph->arena, *scratch, value);
    }
    return *scratch;
}

static NodeList list_of(const LiveReferenceWalk *w, Bitset set)
{
    NodeList list = {0};
    BITSET_EACH (number, set) {
        ASSERT((uint32_t)number < w->references.count);
        ARENA_PUSH(w->graph->arena, list, w->references.at[number]);
    }
    return list;
}

static void find_live_at_tops(LiveReferenceWalk *w)
{
    NodeList scratch = {0};
    EACH_BLOCK (block, w->graph) {
        EACH_NODE (node, block) {
            if (node->op != IR_PHI) {
                NodeList uses = uses_of(w->graph, node, &scratch);
                VECTOR_EACH (use, uses)
                    make_live_at_top(w, block, *use);
                continue;
            }
            for (uint32_t i = 0; i < node->input_count; i++)
                if (is_tracked(node->inputs[i]))
                    make_live_at_top(w, block->predecessors.at[i], node->inputs[i]);
        }
    }
}

static void find_live_after_sites(const LiveReferenceWalk *w, const Block *block, Bitset live,
                                  NodeList *after_site)
{
    bitset_clear(live);
    VECTOR_EACH (successor, block->successors) {
        bitset_merge(live, w->at_top[(*successor)->id]);
        EACH_PHI (phi, *successor) {
            const Node *input = phi->inputs[block_predecessor_index(*successor, block)];
            if (is_tracked(input))
                bitset_add(live, w->numbers[input->id] - 1);
        }
    }
    NodeList scratch = {0};
    for (const Node *node = block->last; node && node->op != IR_PHI; node = node->previous) {
        if (is_tracked(node))
            bitset_remove(live, w->numbers[node->id] - 1);
        if (node_is(node, IS_SAFEPOINT))
            after_site[node->id] = list_of(w, live);
        NodeList uses = uses_of(w->graph, node, &scratch);
        VECTOR_EACH (use, uses)
            bitset_add(live, w->numbers[(*use)->id] - 1);
    }
}

Liveness translate_find_live_references(Graph *graph)
{
    Arena *arena = graph->arena;
    LiveReferenceWalk w = {.graph = graph,
                           .numbers = ARENA_ARRAY(arena, uint32_t, graph->node_count),
                           .at_top = ARENA_ARRAY(arena, Bitset, graph->block_count)};
    EACH_BLOCK (block, graph) {
        EACH_NODE (node, block) {
            if (is_tracked(node)) {
                ARENA_PUSH(arena, w.references, node);
                w.numbers[node->id] = w.references.count;
            }
        }
    }
    EACH_BLOCK (block, graph)
        w.at_top[block->id] = bitset_new(arena, w.references.count);
    find_live_at_tops(&w);

    Liveness liveness = {ARENA_ARRAY(arena, NodeList, graph->block_count),
                         ARENA_ARRAY(arena, NodeList, graph->node_count)};
    Bitset live = bitset_new(arena, w.references.count);
    EACH_BLOCK (block, graph) {
        liveness.at_top[block->id] = list_of(&w, w.at_top[block->id]);
        find_live_after_sites(&w, block, live, liveness.after_site);
    }
    return liveness;
}
