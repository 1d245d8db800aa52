/* What a phi comes to when its inputs are alike, or only record which way a branch went. */
#include "jit/ir/cfg.h"
#include "jit/ir/fold.h"

static bool is_refinement_of(Node *value, const Node *plainer)
{
    for (value = resolved(value); value != plainer && value->op == IR_REFINE;)
        value = resolved(value->inputs[0]);
    return value == plainer;
}

/* The input of which all the others, or the phi itself, are refinements or equal constants. */
static Node *plainest_input(Node *phi)
{
    Node *plainest = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = resolved(phi->inputs[i]);
        if (unrefined(input) != phi && (!plainest || is_refinement_of(plainest, input)))
            plainest = input;
    }
    for (uint32_t i = 0; plainest && i < phi->input_count; i++) {
        Node *input = phi->inputs[i];
        bool is_equal_constant = plainest->op == IR_CONSTANT && fold_is_same_value(input, plainest);
        if (unrefined(input) != phi && !is_refinement_of(input, plainest) && !is_equal_constant)
            return NULL;
    }
    return plainest;
}

/* If every input is a refinement of one object, the phi becomes one refinement of it. Escape analysis would
 * take the phi for an escape. */
static Node *refine_at_merge(Builder *b, Node *phi)
{
    for (uint32_t i = 1; i < phi->input_count; i++)
        if (!fold_is_same_value(phi->inputs[i], phi->inputs[0]))
            return phi;
    return build_refine(b, unrefined(phi->inputs[0]), build_node(b, IR_ANCHOR, IR_VOID, 0, NULL), phi->stamp);
}

static const Block *only_predecessor(const Block *block)
{
    return block->predecessors.count == 1 ? block->predecessors.at[0] : NULL;
}

/* `condition ? 1 : 0`, which is how bytecode makes a boolean. */
static Node *fold_diamond(Builder *b, Node *phi)
{
    const BlockList *sides = &phi->block->predecessors;
    const Block *fork = only_predecessor(sides->at[0]);
    if (sides->count != 2 || !fork || fork != only_predecessor(sides->at[1]) || fork->last->op != IR_BRANCH)
        return phi;
    uint32_t true_side = fork->successors.at[0] != sides->at[0];
    const Node *if_true = resolved(phi->inputs[true_side]), *if_false = resolved(phi->inputs[!true_side]);
    Node *condition = resolved(fork->last->inputs[0]);
    if (node_is_constant(if_true, 1) && node_is_constant(if_false, 0))
        return condition;
    return node_is_constant(if_true, 0) && node_is_constant(if_false, 1) ? build_not(b, condition) : phi;
}

Node *fold_phi(Graph *graph, Node *phi)
{
    Node *plainest = plainest_input(phi);
    if (plainest)
        return plainest;
    Builder b = {graph, phi->block, block_first_after_phis(phi->block)};
    if (b.before && b.before->op == IR_POLL) /* which must open its loop */
        return phi;
    return phi->type == IR_REF ? refine_at_merge(&b, phi) : phi->type == IR_I32 ? fold_diamond(&b, phi) : phi;
}
