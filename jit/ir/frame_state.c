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

static Node **map_values(Graph *graph, Node **values, uint32_t count, ValueMapper *map, void *context)
{
    Node **mapped = values;
    for (uint32_t i = 0; i < count; i++) {
        Node *value = values[i] ? map(values[i], context) : NULL;
        if (value == values[i])
            continue;
        if (mapped == values)
            mapped = arena_copy(graph->arena, values, count * sizeof(Node *));
        mapped[i] = value;
    }
    return mapped;
}

static Snapshot *map_snapshots(Graph *graph, Snapshot *snapshot, ValueMapper *map, void *context)
{
    if (!snapshot)
        return NULL;
    Snapshot copy = *snapshot;
    copy.next = map_snapshots(graph, snapshot->next, map, context);
    copy.values = map_values(graph, snapshot->values, snapshot->value_count, map, context);
    bool is_same = copy.next == snapshot->next && copy.values == snapshot->values;
    return is_same ? snapshot : arena_copy(graph->arena, &copy, sizeof copy);
}

FrameState *state_mapped(Graph *graph, FrameState *state, ValueMapper *map, void *context, Map *done)
{
    FrameState *mapped = state && done ? map_get(done, (uintptr_t)state) : NULL;
    if (!state || mapped)
        return mapped;
    FrameState copy = *state;
    copy.caller = state_mapped(graph, state->caller, map, context, done);
    copy.values = map_values(graph, state->values, state_value_count(state), map, context);
    copy.snapshots = map_snapshots(graph, state->snapshots, map, context);
    bool is_same =
        copy.caller == state->caller && copy.values == state->values && copy.snapshots == state->snapshots;
    mapped = is_same ? state : arena_copy(graph->arena, &copy, sizeof copy);
    if (done)
        map_put(done, (uintptr_t)state, mapped);
    return mapped;
}

typedef struct Edge {
    const Block *block;
    uint32_t index;
} Edge;

static Node *value_across_edge(Node *value, void *context)
{
    const Edge *edge = context;
    value = resolved(value);
    return value->op == IR_PHI && value->block == edge->block ? resolved(value->inputs[edge->index]) : value;
}

FrameState *state_across_edge(Graph *graph, FrameState *state, Block *block, uint32_t index)
{
    return state_mapped(graph, state, value_across_edge, &(Edge){block, index}, NULL);
}

const Snapshot *state_snapshot(const FrameState *state, const Node *object)
{
    const Snapshot *snapshot = state->snapshots;
    while (snapshot && snapshot->object != object)
        snapshot = snapshot->next;
    return snapshot;
}

Node *state_actual_value(const FrameState *state, Node *value)
{
    for (value = resolved(value); value && value->op == IR_VIRTUAL;) {
        const Snapshot *snapshot = state_snapshot(state, value);
        if (snapshot->layout)
            break;
        value = resolved(snapshot->values[0]);
    }
    return value;
}
