#include "jit/opt/escape.h"

#include "base/bitset.h"
#include "base/flags.h"
#include "jit/ir/cfg.h"
#include "jit/ir/clean.h"
#include "jit/ir/compilation.h"
#include "jit/ir/fold.h"
#include "jit/ir/tally.h"
#include "jit/opt/passes.h"

enum {
    MOST_FIELDS = 64,
    MOST_ESCAPES = 6, /* each is a copy of the allocation's code */
    MOST_FIELDS_PLACED = 16,
    /* So that a huge method takes bounded time: each plan reads the whole graph, and every snapshot in it. */
    MOST_VIRTUAL_STATES = 64,
    MOST_NODES_READ = 1 << 23,
    STATE_VALUES_PER_NODE = 4, /* that take as long to read */
};

bool escape_is_candidate(const Node *node)
{
    if (!node || !node->block || (node->op != IR_NEW && node->op != IR_BOX))
        return false;
    ShapeKind kind = node->allocation->class->shape.kind;
    return kind == SHAPE_INSTANCE || kind == SHAPE_PRIMITIVE_ARRAY || kind == SHAPE_OBJECT_ARRAY;
}

static bool is_field_access(const EscapePlan *plan, const Node *node)
{
    const Allocation *allocation = plan->model->allocation;
    const Shape *shape = &allocation->class->shape;
    bool is_array = class_is_array(allocation->class);
    size_t end = is_array ? ARRAY_DATA_OFFSET + ((size_t)allocation->length << shape->element_shift)
                          : shape->instance_size;
    return (plan->model->op == IR_NEW || node->op == IR_LOAD) && !node->inputs[1] &&
           !node->access.is_unsafe && node->access.alias > ALIAS_RUNTIME &&
           (size_t)node->access.offset < end && resolved(node->inputs[2]) != plan->object;
}

Use escape_classify(const EscapePlan *plan, const Node *node)
{
    bool is_used = false;
    for (uint32_t i = 0; i < node->input_count; i++)
        is_used |= resolved(node->inputs[i]) == plan->object;
    if (!is_used)
        return USE_NONE;
    bool is_box = plan->model->op == IR_BOX; /* which may be the cache's, and so not be private */
    switch (node->op) {
    case IR_LOAD:
    case IR_STORE: return is_field_access(plan, node) ? USE_FIELD : USE_ESCAPE;
    case IR_LOCK:
    case IR_UNLOCK: return flags.EliminateLocks && !is_box && !plan->web ? USE_LOCK : USE_ESCAPE;
    case IR_EQUAL: return is_box ? USE_ESCAPE : USE_IDENTITY;
    case IR_KEEP_ALIVE: return USE_IDENTITY;
    default: return USE_ESCAPE;
    }
}

static bool holds(Node *const *values, uint32_t count, const Node *object)
{
    for (uint32_t i = 0; i < count; i++)
        if (resolved(values[i]) == object)
            return true;
    return false;
}

bool escape_is_mentioned(const EscapePlan *plan, FrameState *state)
{
    if (!state || state->epoch == plan->graph->epoch)
        return false;
    for (const VirtualState *virtual_state = state->virtual_states; virtual_state;
         virtual_state = virtual_state->next)
        if (holds(virtual_state->values, virtual_state->value_count, plan->object))
            return true;
    if (holds(state->values, state_value_count(state), plan->object) ||
        escape_is_mentioned(plan, state->caller))
        return true;
    state->epoch = plan->graph->epoch;
    return false;
}

uint32_t escape_field_index(const EscapePlan *plan, IrAccess access)
{
    uint32_t index = 0;
    while (index < plan->fields.count && plan->fields.at[index].offset != access.offset)
        index++;
    return index;
}

Node *escape_find_checkpoint(Node *place)
{
    Block *block = place->block;
    for (Node *node = place->previous;; node = node->previous) {
        if (!node && block->predecessors.count != 1)
            return NULL;
        if (!node)
            node = (block = block->predecessors.at[0])->last;
        if (node_is(node, IS_EFFECT))
            return NULL;
        if (node->state)
            return node;
    }
}

static bool note_field(EscapePlan *plan, IrAccess access, bool is_stored_in_loop)
{
    access.order = ORDER_PLAIN;
    uint32_t index = escape_field_index(plan, access);
    if (index == MOST_FIELDS)
        return false;
    if (index >= plan->fields.count)
        ARENA_PUSH(plan->graph->arena, plan->fields, access);
    if (is_stored_in_loop)
        plan->stored_in_loops |= (uint64_t)1 << index;
    return plan->fields.at[index].type == access.type;
}

static void survey_phis(const EscapePlan *plan, const Block *block, BlockPlan *notes)
{
    const Block *merge = block->successors.at[0];
    uint32_t index = block_predecessor_index(merge, block);
    EACH_PHI (phi, merge) {
        if (resolved(phi->inputs[index]) != plan->object)
            continue;
        bool stays_private = escape_web_has_phi(plan->web, phi) && !notes->is_handed_on;
        notes->is_live = true;
        notes->is_handed_on |= stays_private;
        if (!stays_private && !notes->escape)
            notes->escape = block->last;
    }
}

/* Such a store would go when that phi does, and the object would escape at places that no plan has judged. */
static bool stores_into_web(const EscapePlan *plan, const Node *node)
{
    return node->op == IR_STORE && escape_web_has_phi(plan->web, resolved(node->inputs[0]));
}

/* The copies that stand for a web's phis have no state of their own, and cannot be refused. */
static bool has_room_for_virtual_state(const EscapePlan *plan, const FrameState *state)
{
    uint32_t count = 0;
    for (const VirtualState *virtual_state = state->virtual_states; virtual_state;
         virtual_state = virtual_state->next)
        count++;
    return count < MOST_VIRTUAL_STATES || !plan->object->state;
}

static bool survey_block(EscapePlan *plan, Block *block)
{
    BlockPlan *notes = &plan->blocks[block->id];
    *notes = (BlockPlan){0};
    bool starts_here = block == plan->object->block && plan->object->op != IR_PHI;
    for (Node *node = starts_here ? plan->object->next : block_first_after_phis(block); node;
         node = node->next) {
        Use use = escape_classify(plan, node);
        if (use == USE_FIELD && !notes->escape &&
            !note_field(plan, node->access, node->op == IR_STORE && block->loop != plan->object->block->loop))
            return false;
        if (use == USE_ESCAPE && stores_into_web(plan, node))
            return false;
        if (use == USE_ESCAPE && !notes->escape)
            notes->escape = node;
        bool is_mentioned = escape_is_mentioned(plan, node->state);
        if (is_mentioned && !has_room_for_virtual_state(plan, node->state))
            return false;
        notes->is_live |= use != USE_NONE || is_mentioned;
    }
    if (block->successors.count == 1)
        survey_phis(plan, block, notes);
    return true;
}

static void spread_liveness(EscapePlan *plan, BlockList *work)
{
    while (work->count) {
        const Block *block = VECTOR_POP(*work);
        if (block == plan->object->block)
            continue;
        VECTOR_EACH (predecessor, block->predecessors) {
            if (!plan->blocks[(*predecessor)->id].is_live) {
                plan->blocks[(*predecessor)->id].is_live = true;
                ARENA_PUSH(plan->graph->arena, *work, *predecessor);
            }
        }
    }
}

static bool needs_object_at_top(const EscapePlan *plan, const Block *block)
{
    return plan->blocks[block->id].is_live && block != plan->object->block;
}

/* Where a real object meets a virtual one, the virtual one is allocated at the end of its path. */
static void spread_reality(EscapePlan *plan, BlockList *work)
{
    EACH_BLOCK (block, plan->graph)
        if (plan->blocks[block->id].escape)
            ARENA_PUSH(plan->graph->arena, *work, block);
    while (work->count) {
        const Block *block = VECTOR_POP(*work);
        VECTOR_EACH (successor, block->successors) {
            if (needs_object_at_top(plan, *successor) && !plan->blocks[(*successor)->id].is_real_at_top) {
                plan->blocks[(*successor)->id].is_real_at_top = true;
                ARENA_PUSH(plan->graph->arena, *work, *successor);
            }
        }
    }
    EACH_BLOCK (block, plan->graph) {
        BlockPlan *notes = &plan->blocks[block->id];
        if (notes->is_real_at_top)
            notes->escape = NULL;
        else if (notes->is_live && !notes->escape && block->successors.count == 1 &&
                 plan->blocks[block->successors.at[0]->id].is_real_at_top)
            notes->escape = block->last;
    }
}

/* If an earlier round moved the object, states know it by the name that it had while it was virtual. */
static bool is_locked_in(const FrameState *state, const Node *object)
{
    for (const FrameState *frame = state; frame; frame = frame->caller)
        for (uint32_t i = frame->slot_count; i < state_value_count(frame); i++)
            if (state_actual_value(state, frame->values[i]) == object)
                return true;
    return false;
}

static bool can_allocate_before(const EscapePlan *plan, Node *place)
{
    const Node *checkpoint = escape_find_checkpoint(place);
    return checkpoint && !is_locked_in(checkpoint->state, plan->object);
}

static bool judge_block(EscapePlan *plan, const Block *block)
{
    const BlockPlan *notes = &plan->blocks[block->id];
    if (notes->is_handed_on) {
        plan->handed_on += block->frequency;
        return !notes->escape && !notes->is_real_at_top &&
               !needs_object_at_top(plan, block->successors.at[0]);
    }
    if (!notes->escape)
        return true;
    plan->remaining += block->frequency;
    return ++plan->escape_count <= MOST_ESCAPES && can_allocate_before(plan, notes->escape);
}

bool escape_plan(EscapePlan *plan)
{
    Graph *graph = plan->graph;
    const Node *object = plan->object;
    for (uint32_t i = 0; object->op != IR_PHI && i < object->allocation->field_count; i++)
        if (!note_field(plan, object->allocation->fields[i], false))
            return false;
    memset(plan->blocks, 0, graph->block_count * sizeof *plan->blocks);
    graph->epoch++;
    BlockList work = {0};
    for (Block *block = object->block; block; block = block_after(graph, block)) {
        if (block_dominates(object->block, block) && !survey_block(plan, block))
            return false;
        if (plan->blocks[block->id].is_live)
            ARENA_PUSH(graph->arena, work, block);
    }
    spread_liveness(plan, &work);
    spread_reality(plan, &work);
    plan->escape_count = 0;
    plan->remaining = plan->handed_on = 0;
    EACH_BLOCK (block, graph)
        if (!judge_block(plan, block))
            return false;
    return true;
}

static bool is_worthwhile(const EscapePlan *plan)
{
    const Node *object = plan->object;
    if (plan->remaining <= WORTHWHILE_SHARE * object->block->frequency)
        return true;
    /* Even at the same rate, an object that is made with its fields in hand needs no zeroing and no barriers.
     */
    return object->op == IR_NEW && !object->is_placed && plan->escape_count == 1 && plan->fields.count > 0 &&
           plan->fields.count <= MOST_FIELDS_PLACED;
}

typedef struct Round {
    Graph *graph;
    BlockPlan *blocks;
    Bitset taken;
    uint32_t id_limit;
    uint32_t plans_left;
    NodeList stores; /* of one candidate into another */
    bool changed;
} Round;

static void take(Round *round, Node *object)
{
    Graph *graph = round->graph;
    if (!escape_is_candidate(object) || object->id >= round->id_limit ||
        bitset_has(round->taken, object->id) || round->plans_left == 0)
        return;
    round->plans_left--;
    bitset_add(round->taken, object->id);
    VECTOR_EACH (store, round->stores)
        if ((*store)->inputs[2] == object)
            take(round, (*store)->inputs[0]);
    if (object->is_exposed)
        return;

    EscapePlan plan = {.graph = graph, .object = object, .model = object, .blocks = round->blocks};
    if (escape_plan(&plan) && is_worthwhile(&plan)) {
        if (plan.remaining <= WORTHWHILE_SHARE * object->block->frequency)
            tally_add(graph, plan.escape_count ? GAIN_MOVED_ALLOCATION : GAIN_ALLOCATION);
        escape_replace_with_scalars(&plan);
        round->changed = true;
    }
}

bool pass_analyse_escapes(Graph *graph)
{
    if (graph->is_irreducible)
        return false;
    Round round = {.graph = graph,
                   .blocks = ARENA_ARRAY(graph->arena, BlockPlan, graph->block_count),
                   .taken = bitset_new(graph->arena, graph->node_count),
                   .id_limit = graph->node_count};
    uint32_t state_values = 0;
    NodeList candidates = {0}, phis = {0};
    EACH_BLOCK (block, graph) {
        EACH_NODE (node, block) {
            node->is_exposed = false;
            state_values += node->state ? state_value_count(node->state) : 0;
            if (escape_is_candidate(node))
                ARENA_PUSH(graph->arena, candidates, node);
            else if (node->op == IR_PHI && node->type == IR_REF)
                ARENA_PUSH(graph->arena, phis, node);
            else if (node->op == IR_STORE && escape_is_candidate(node->inputs[0]) &&
                     escape_is_candidate(node->inputs[2]))
                ARENA_PUSH(graph->arena, round.stores, node);
        }
    }
    uint32_t plans = MOST_NODES_READ / (graph->node_count + state_values / STATE_VALUES_PER_NODE);
    round.plans_left = plans;
    while (candidates.count)
        take(&round, VECTOR_POP(candidates));
    while (phis.count && plans) {
        Node *phi = VECTOR_POP(phis);
        round.changed |= phi->block && escape_dissolve_web(graph, phi, round.blocks, &plans);
    }
    if (round.changed)
        graph_clean(graph);
    return round.changed;
}

void pass_finish_escape_analysis(Graph *graph)
{
    EACH_BLOCK (block, graph) {
        Node *released = NULL; /* with no frame state since, which would show the lock as free */
        EACH_NODE (node, block) {
            if (node->op == IR_CHECKPOINT) {
                node_remove(node);
            } else if (node->op == IR_LOCK && released &&
                       fold_is_same_value(node->inputs[0], released->inputs[0])) {
                tally_add(graph, GAIN_JOINED_LOCK);
                node_remove(released);
                node_remove(node);
                released = NULL;
            } else if (node->op == IR_UNLOCK || node->state) {
                released = node->op == IR_UNLOCK && flags.EliminateLocks ? node : NULL;
            }
        }
    }
    graph_clean(graph);
}
