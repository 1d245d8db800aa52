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
    for (VirtualState *virtual_state = state->virtual_states; virtual_state;
         virtual_state = virtual_state->next)
        visit_values(virtual_state->values, virtual_state->value_count, visit, context);
}

void state_visit(FrameState *state, StateVisitor *visit, void *context)
{
    for (; state; state = state->caller)
        visit_frame(state, visit, context);
}

void state_visit_once(Graph *graph, FrameState *state, StateVisitor *visit, void *context)
{
    for (; state && state->visit_mark != graph->visit_mark; state = state->caller) {
        state->visit_mark = graph->visit_mark;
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

static VirtualState *map_virtual_states(Graph *graph, VirtualState *virtual_state, ValueMapper *map,
                                        void *context)
{
    if (!virtual_state)
        return NULL;
    VirtualState copy = *virtual_state;
    copy.next = map_virtual_states(graph, virtual_state->next, map, context);
    copy.values = map_values(graph, virtual_state->values, virtual_state->value_count, map, context);
    bool is_same = copy.next == virtual_state->next && copy.values == virtual_state->values;
    return is_same ? virtual_state : arena_copy(graph->arena, &copy, sizeof copy);
}

FrameState *state_mapped(Graph *graph, FrameState *state, ValueMapper *map, void *context, Map *done)
{
    FrameState *mapped = state && done ? map_get(done, (uintptr_t)state) : NULL;
    if (!state || mapped)
        return mapped;
    FrameState copy = *state;
    copy.caller = state_mapped(graph, state->caller, map, context, done);
    copy.values = map_values(graph, state->values, state_value_count(state), map, context);
    copy.virtual_states = map_virtual_states(graph, state->virtual_states, map, context);
    bool is_same = copy.caller == state->caller && copy.values == state->values &&
                   copy.virtual_states == state->virtual_states;
    mapped = is_same ? state : arena_copy(graph->arena, &copy, sizeof copy);
    if (done)
        map_put(done, (uintptr_t)state, mapped);
    return mapped;
}

typedef struct IncomingEdge {
    const Block *block;
    uint32_t index;
} IncomingEdge;

static Node *value_across_edge(Node *value, void *context)
{
    const IncomingEdge *edge = context;
    value = resolved(value);
    return value->op == IR_PHI && value->block == edge->block ? resolved(value->inputs[edge->index]) : value;
}

FrameState *state_across_edge(Graph *graph, FrameState *state, Block *block, uint32_t index)
{
    return state_mapped(graph, state, value_across_edge, &(IncomingEdge){block, index}, NULL);
}

const VirtualState *state_of_virtual(const FrameState *state, const Node *object)
{
    const VirtualState *virtual_state = state->virtual_states;
    while (virtual_state && virtual_state->object != object)
        virtual_state = virtual_state->next;
    return virtual_state;
}

Node *state_actual_value(const FrameState *state, Node *value)
{
    for (value = resolved(value); value && value->op == IR_VIRTUAL;) {
        const VirtualState *virtual_state = state_of_virtual(state, value);
        if (virtual_state->layout)
            break;
        value = resolved(virtual_state->values[0]);
    }
    return value;
}
