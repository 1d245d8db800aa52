/* Tail duplication: gives one path its own copy of the code after a merge, where that code would fold. */
#include "jit/ir/cfg.h"
#include "jit/ir/duplicate.h"
#include "jit/ir/fold.h"
#include "jit/ir/tally.h"
#include "jit/opt/passes.h"

#include <stdlib.h>

/* These weigh the growth of the code against what folds. But for MOST_COPIES they were chosen, not
 * measured. */
enum {
    MOST_NODES_COPIED = 40,
    MOST_PATHS = 8,
    /* In one round, since each copy may add phis to all later merges. No method of javac has 40 in all its
     * rounds together. */
    MOST_COPIES = 32,
};

/* Of a path that is worth a copy, in runs for each run of the method. */
#define LEAST_FREQUENCY 0.05F

/* What the nodes at the top of a merge come to on one path. */
typedef struct Trial {
    Builder scratch;
    Map values;
} Trial;

static Node *value_on_path(const Trial *trial, Node *node)
{
    Node *value = node ? map_get(&trial->values, (uintptr_t)node) : NULL;
    return value ? value : node;
}

static void try_folding(Trial *trial, Node *node)
{
    Node *copy = NULL;
    for (uint32_t i = 0; i < node->input_count; i++) {
        Node *input = value_on_path(trial, node->inputs[i]);
        if (input == node->inputs[i])
            continue;
        copy = copy ? copy : node_copy(trial->scratch.graph, node);
        copy->inputs[i] = input;
    }
    if (copy)
        map_put(&trial->values, (uintptr_t)node, fold_node(&trial->scratch, copy));
}

/* Whether the branch that the merge closes asked the same question, and `path` lies on one side of it. */
static bool repeats_test(const Block *merge, const Block *path)
{
    const Block *fork = merge->dominator;
    return fork->last->op == IR_BRANCH && merge->last->op == IR_BRANCH &&
           fork->last->inputs[0] == merge->last->inputs[0] &&
           (block_dominates(fork->successors.at[0], path) || block_dominates(fork->successors.at[1], path));
}

/* Calls and locks are too large to copy. Nor is a counter's step copied: a loop that took it in two places
 * would not be seen as counted. */
static bool may_copy(const Node *node)
{
    const Node *first = node->op == IR_ADD ? node->inputs[0] : NULL;
    bool is_step = first && first->op == IR_PHI && block_is_loop_header(first->block);
    return !is_step && !(op_is_call(node->op) && node_is(node, IS_SAFEPOINT)) && node->op != IR_LOCK;
}

/* The last node of `merge` that is worth copying for the predecessor at `index`, or NULL. */
static Node *last_gain(Graph *graph, Block *merge, uint32_t index)
{
    Block scratch = {0};
    Trial trial = {.scratch = {graph, &scratch, NULL}, .values.arena = graph->arena};
    EACH_PHI (phi, merge)
        map_put(&trial.values, (uintptr_t)phi, phi->inputs[index]);
    Node *gain = NULL, *node = block_first_after_phis(merge);
    for (int count = 0; node && count < MOST_NODES_COPIED && may_copy(node); node = node->next, count++) {
        Node *first = node->input_count ? value_on_path(&trial, node->inputs[0]) : NULL;
        if (node_is(node, IS_PURE)) {
            try_folding(&trial, node);
        } else if (node->op == IR_LOAD && first != node->inputs[0]) {
            gain = unrefined(first)->op == IR_NEW || unrefined(first)->op == IR_BOX ? node : gain;
        } else if (node->op == IR_BRANCH || node->op == IR_SWITCH) {
            ASSERT(first);
            gain =
                first->op == IR_CONSTANT || repeats_test(merge, merge->predecessors.at[index]) ? node : gain;
        }
    }
    return gain;
}

typedef struct Choice {
    Block *merge;
    uint32_t index;
    Node *last;
} Choice;

static Choice choose_path(Graph *graph, Block *merge)
{
    Choice best = {.merge = merge};
    float frequency = LEAST_FREQUENCY;
    for (uint32_t i = 0; i < merge->predecessors.count; i++) {
        Node *last = merge->predecessors.at[i]->frequency > frequency ? last_gain(graph, merge, i) : NULL;
        if (last) {
            best = (Choice){merge, i, last};
            frequency = merge->predecessors.at[i]->frequency;
        }
    }
    return best;
}

static int most_frequent_first(const void *left, const void *right)
{
    const Choice *one = left, *other = right;
    float a = one->merge->predecessors.at[one->index]->frequency,
          b = other->merge->predecessors.at[other->index]->frequency;
    return (a < b) - (a > b);
}

static void copy_for_path(Duplicator *d, Choice choice)
{
    Block *merge = choice.merge, *path = merge->predecessors.at[choice.index];
    /* A branch that stays is copied too, since what follows it may well fold in the next round. */
    if (choice.last != merge->last &&
        !(choice.last->next->next == merge->last && merge->last->op == IR_BRANCH)) {
        Builder b = {d->graph, merge, NULL};
        build_goto(&b, block_split(d->graph, choice.last->next));
    }
    duplicate_region(d, (BlockList){&merge, 1, 1}, MIN(path->frequency / merge->frequency, 0.999F));
    duplicate_move_edge(d, path, merge, duplicate_of(d, merge));
    tally_add(d->graph, GAIN_MERGE);
}

bool pass_duplicate_merges(Graph *graph)
{
    if (graph->is_irreducible)
        return false;
    VECTOR(Choice) choices = {0};
    EACH_BLOCK (block, graph) {
        uint32_t paths = block->predecessors.count;
        Choice choice = paths > 1 && paths <= MOST_PATHS && !block_is_loop_header(block)
                            ? choose_path(graph, block)
                            : (Choice){0};
        if (choice.last)
            ARENA_PUSH(graph->arena, choices, choice);
    }
    if (choices.count > MOST_COPIES) {
        qsort(choices.at, choices.count, sizeof *choices.at, most_frequent_first);
        choices.count = MOST_COPIES;
    }
    Duplicator duplicator = duplicator_new(graph);
    VECTOR_EACH (choice, choices)
        if (duplicator_has_budget(&duplicator))
            copy_for_path(&duplicator, *choice);
    return duplicator_finish(&duplicator);
}
