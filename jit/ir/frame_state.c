#include "jit/ir/frame_state.h"

static void visit_values(Node **values, uint32_t count, StateVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < count; i++)
        if (values[i])
            visit(&values[i], context);
}

static void visit_frame(FrameState *state, StateVisitor *visit, void *context)
{
    visit_values(state->values, state_value_count(state), visit, context);
    for (Snapshot *snapshot = state->snapshots; snapshot; snapshot = snapshot->next)
        visit_values(snapshot->values, snapshot->value_count, visit, context);
}

void state_visit(FrameState *state, StateVisitor *visit, void *context)
{
    for (; state; state = state->caller)
        visit_frame(state, visit, context);
}

void state_visit_once(Graph *graph, FrameState *state, StateVisitor *visit, void *context)
{
    for (; state && state->epoch != graph->epoch; state = state->caller) {
        state->epoch = graph->epoch;
        visit_frame(state, visit, context);
    }
}

static Node **values_across_edge(Graph *graph, Node **values, uint32_t count, Block *block, uint32_t index)
{
    Node **copy = ARENA_ARRAY(graph->arena, Node *, count);
    for (uint32_t i = 0; i < count; i++) {
        Node *value = resolved(values[i]);
        copy[i] =
            value && value->op == IR_PHI && value->block == block ? resolved(value->inputs[index]) : value;
    }
    return copy;
}

/* The callers' frames were fixed before the block's method began, so they name none of its phis. */
FrameState *state_across_edge(Graph *graph, FrameState *state, Block *block, uint32_t index)
{
    FrameState *copy = arena_copy(graph->arena, state, sizeof *state);
    copy->values = values_across_edge(graph, state->values, state_value_count(state), block, index);
    for (Snapshot **link = &copy->snapshots; *link; link = &(*link)->next) {
        *link = arena_copy(graph->arena, *link, sizeof **link);
        (*link)->values = values_across_edge(graph, (*link)->values, (*link)->value_count, block, index);
    }
    return copy;
}

const Snapshot *state_snapshot(const FrameState *state, const Node *object)
{
    const Snapshot *snapshot = state->snapshots;
    while (snapshot && snapshot->object != object)
        snapshot = snapshot->next;
    return snapshot;
}
