#include "jit/ir/clean.h"

#include "base/bitset.h"
#include "jit/ir/cfg.h"
#include "jit/ir/fold.h"
#include "jit/ir/frame_state.h"

static void remove_redundant_phis(Graph *graph)
{
    Builder builder = {.graph = graph};
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, graph) {
            EACH_PHI (phi, block) {
                Node *value = fold_node(&builder, phi);
                if (value != phi) {
                    node_replace(phi, value);
                    changed = true;
                }
            }
        }
    }
}

typedef struct UseMarker {
    Graph *graph;
    Bitset used;
    NodeList work;
} UseMarker;

static void mark_used(Node **use, void *context)
{
    UseMarker *marker = context;
    Node *node = *use = resolved(*use);
    if (!node || bitset_has(marker->used, node->id))
        return;
    bitset_add(marker->used, node->id);
    if (node->input_count || node->state)
        ARENA_PUSH(marker->graph->arena, marker->work, node);
}

static bool must_stay(const Node *node)
{
    if (node->op == IR_CALL_C || node->op == IR_CALL_RUNTIME)
        return !node->call.is_pure;
    return node_is(node, IS_KEPT) || (node->op == IR_LOAD && node->access.order != ORDER_PLAIN);
}

static void remove_unused_nodes(Graph *graph)
{
    UseMarker marker = {graph, bitset_new(graph->arena, graph->node_count), {0}};
    graph->visit_mark++;
    EACH_BLOCK (block, graph) {
        EACH_NODE (root, block) {
            if (must_stay(root) || root == graph->entry_anchor)
                mark_used(&root, &marker);
            while (marker.work.count) {
                Node *node = VECTOR_POP(marker.work);
                for (uint32_t i = 0; i < node->input_count; i++)
                    mark_used(&node->inputs[i], &marker);
                state_visit_once(graph, node->state, mark_used, &marker);
            }
        }
    }
    EACH_BLOCK (block, graph)
        EACH_NODE (node, block)
            if (!bitset_has(marker.used, node->id))
                node_remove(node);
}

static void absorb_successor(Block *block)
{
    Block *absorbed = block->successors.at[0];
    node_remove(block->last);
    EACH_NODE (node, absorbed) {
        node_remove(node);
        node_insert(block, NULL, node);
    }
    block->successors = absorbed->successors;
    absorbed->successors = absorbed->predecessors = (BlockList){0};
    VECTOR_EACH (successor, block->successors)
        (*successor)->predecessors.at[block_predecessor_index(*successor, absorbed)] = block;
}

static bool join_straight_runs(Graph *graph)
{
    bool changed = false;
    EACH_BLOCK (block, graph) {
        while (block->successors.count == 1 && block->successors.at[0]->predecessors.count == 1) {
            absorb_successor(block);
            changed = true;
        }
    }
    return changed;
}

static bool only_jumps(const Block *block)
{
    return block->first->op == IR_GOTO;
}

/* The side that is dropped stays as a block that nothing reaches. */
static void remove_empty_diamonds(Graph *graph)
{
    EACH_BLOCK (block, graph) {
        Block **sides = block->successors.at;
        if (block->last->op != IR_BRANCH || !only_jumps(sides[0]) || !only_jumps(sides[1]))
            continue;
        Block *merge = sides[0]->successors.at[0];
        if (merge != sides[1]->successors.at[0] || merge->first->op == IR_PHI)
            continue;
        block_remove_predecessor(merge, block_predecessor_index(merge, sides[1]));
        sides[1]->successors.count = 0;
        block_keep_successor(block, 0);
    }
}

void graph_clean(Graph *graph)
{
    cfg_analyse(graph);
    remove_redundant_phis(graph);
    remove_unused_nodes(graph);
    remove_empty_diamonds(graph);
    if (join_straight_runs(graph))
        cfg_analyse(graph);
}

static void count_use(Node **use, void *context)
{
    ((uint32_t *)context)[(*use)->id]++;
}

uint32_t *graph_count_uses(Graph *graph)
{
    uint32_t *counts = ARENA_ARRAY(graph->arena, uint32_t, graph->node_count);
    graph->visit_mark++;
    EACH_BLOCK (block, graph) {
        EACH_NODE (node, block) {
            for (uint32_t i = 0; i < node->input_count; i++)
                if (node->inputs[i])
                    counts[node->inputs[i]->id]++;
            state_visit_once(graph, node->state, count_use, counts);
        }
    }
    return counts;
}
