/* Hoists the computations, loads and checks that both sides of a branch begin with. No path does more work
 * for that, and what was hoisted dominates the code after the merge, where value numbering can reuse it. */
#include "jit/ir/clean.h"
#include "jit/ir/frame_state.h"
#include "jit/ir/tally.h"
#include "jit/opt/access.h"
#include "jit/opt/passes.h"

#include <string.h>

/* Of each side, so that a huge method takes linear time. */
enum { MOST_NODES_READ = 24 };

/* A walk down one side. It ends at a call or an allocation, across which a hoisted value would be spilled. */
typedef struct Descent {
    Node *node;
    AliasSet writes; /* of the stores that it has passed */
    /* It has passed a store or a guard. The state of a later guard takes both as done, so that one stays. */
    bool holds_guards_back;
    int steps;
} Descent;

static bool goes_on(const Descent *descent)
{
    const Node *node = descent->node;
    bool is_plain_access = (node->op == IR_LOAD || node->op == IR_STORE) && node->access.order == ORDER_PLAIN;
    return descent->steps < MOST_NODES_READ &&
           (node_is(node, IS_PURE) || is_plain_access || node->op == IR_GUARD || node->op == IR_ANCHOR);
}

static void step(Descent *descent)
{
    descent->writes |= node_writes(descent->node);
    descent->holds_guards_back |= descent->node->op == IR_STORE || descent->node->op == IR_GUARD;
    descent->node = descent->node->next;
    descent->steps++;
}

static bool can_rise(const Descent *descent)
{
    const Node *node = descent->node;
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] && resolved(node->inputs[i])->block == node->block)
            return false;
    switch (node->op) {
    case IR_LOAD: return load_may_move(node) && !(descent->writes >> node->access.alias & 1);
    case IR_GUARD: return !descent->holds_guards_back;
    default: return node_is(node, IS_PURE);
    }
}

/* Unlike fold_is_same_value, this tells a reference from its refinements. */
static bool are_identical(Node *const *one, Node *const *other, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Node *a = resolved(one[i]), *b = resolved(other[i]);
        if (a != b && !(a && b && a->op == IR_CONSTANT && b->op == IR_CONSTANT && fold_is_same_value(a, b)))
            return false;
    }
    return true;
}

static bool are_equal_states(const FrameState *a, const FrameState *b)
{
    return a == b || (a->method == b->method && a->bci == b->bci && a->resumption == b->resumption &&
                      a->caller == b->caller && a->virtual_states == b->virtual_states &&
                      a->slot_count == b->slot_count && a->lock_count == b->lock_count &&
                      memcmp(a->slots, b->slots, a->slot_count * sizeof *a->slots) == 0 &&
                      are_identical(a->values, b->values, state_value_count(a)));
}

/* A state that both sides may resume before they have had any effect may be resumed at the branch too. */
static bool have_same_exit(const Node *one, const Node *other)
{
    const Exit *a = &one->exit, *b = &other->exit;
    return are_equal_states(one->state, other->state) && a->negated == b->negated &&
           a->failure == b->failure && a->method == b->method && (!a->method || a->bci == b->bci) &&
           !a->is_expected && !b->is_expected;
}

static bool are_twins(const Node *a, const Node *b)
{
    if (a->op != b->op || a->type != b->type || a->input_count != b->input_count ||
        !are_identical(a->inputs, b->inputs, a->input_count))
        return false;
    if (a->op == IR_GUARD)
        return have_same_exit(a, b);
    bool have_same_stamp = a->type == IR_REF
                               ? a->stamp.class == b->stamp.class && a->stamp.is_exact == b->stamp.is_exact &&
                                     a->stamp.is_non_null == b->stamp.is_non_null
                               : a->stamp.min == b->stamp.min && a->stamp.max == b->stamp.max;
    return have_same_stamp && a->never_wraps == b->never_wraps &&
           memcmp(&a->bits, &b->bits, sizeof(Node) - offsetof(Node, bits)) == 0;
}

static Node *find_twin(const Node *node, const Block *side)
{
    for (Descent descent = {.node = side->first}; goes_on(&descent); step(&descent))
        if (are_twins(node, descent.node) && can_rise(&descent))
            return descent.node;
    return NULL;
}

static bool hoist_twins(Graph *graph, Block *fork)
{
    bool has_hoisted = false;
    for (Descent descent = {.node = fork->successors.at[0]->first}; goes_on(&descent);) {
        Node *node = descent.node,
             *twin = can_rise(&descent) ? find_twin(node, fork->successors.at[1]) : NULL;
        if (!twin) {
            step(&descent);
            continue;
        }
        descent.node = node->next;
        descent.steps++;
        node_remove(node);
        node_insert(fork, fork->last, node);
        node_replace(twin, node);
        tally_add(graph, GAIN_SHARED);
        has_hoisted = true;
    }
    return has_hoisted;
}

void pass_hoist_from_branches(Graph *graph)
{
    bool has_hoisted = false;
    /* Backwards, so that what has risen past one branch may rise past the one above. */
    for (uint32_t i = graph->blocks.count; i--;)
        if (graph->blocks.at[i]->last->op == IR_BRANCH)
            has_hoisted |= hoist_twins(graph, graph->blocks.at[i]);
    if (has_hoisted)
        graph_clean(graph);
}
