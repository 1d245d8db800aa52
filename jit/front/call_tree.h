/* jit/front/call_tree.h: which calls tiers 2 to 4 inline, chosen by benefit for cost over several parses.
 *
 * The parser inlines on trial whatever might pay, and notes each such call here. Once value numbering has
 * simplified the graph, the tree measures what is left of each inlined copy, and sets a price for a node that
 * rises with all that it buys. If that choice differs enough from the graph, the method is parsed
 * again under it, and the calls that this uncovers go on trial in their turn.
 *
 * Calls that are always inlined, being trivial or forced, are not in the tree. Their nodes count as those of
 * the copy around them.
 *
 * The tree outlives each parse's graph, and refers to nothing in it. It holds only estimates: any choice
 * gives correct code.
 */
#pragma once
#include "jit/ir/compilation.h"

/* A call that the parser has come to. Sizes and savings are in nodes, as jit/front/sizes.h weighs them. */
typedef struct Candidate {
    uintptr_t key; /* names the call and its callee, alike in every parse */
    Method *callee;
    float frequency; /* for each run of the compiled method */
    float saving;    /* each time that it runs, if it is inlined */
    float call_size;
    bool has_known_argument; /* a constant, or an object that is made in this code */
    bool has_known_object;   /* the same, but not null or a number */
} Candidate;

typedef struct TreeCall TreeCall;

/* The nodes from `first_id` up to the next span belong to `owner`. */
typedef struct TreeSpan {
    uint32_t first_id;
    TreeCall *owner;
} TreeSpan;

/* {0} is the tree before the first parse. Releasing its arena ends it. */
typedef struct CallTree {
    Arena arena;
    Map calls; /* by key */
    uint32_t round;
    float price;    /* the saving, for each run of the method, that one more node must bring */
    float dilution; /* frequencies count this much less in a method that runs long at each call */
    bool is_taught; /* a training run has made the choice, so one parse is enough */
    Map taught;     /* the calls that it inlined: see recall_choices */

    /* Of the present parse. */
    Compilation *compilation;
    TreeCall *root, *open;
    VECTOR(TreeCall *) met; /* callers before their callees */
    VECTOR(TreeSpan) spans;
    uint32_t trial_nodes;
    float unwatched_cost;
} CallTree;

void call_tree_begin_parse(CallTree *tree, Compilation *compilation);

/* NULL if the call is to be inlined, and then the parser must call call_tree_leave when it has done that.
 * Otherwise why not. */
const char *call_tree_enter(CallTree *tree, Candidate candidate);
/* `result_saving` is what the caller gains at each call from seeing the result, if that is a new object. */
void call_tree_leave(CallTree *tree, float result_saving);

/* Credits the copy that is being parsed with a saving that its method's own code could not make. */
void call_tree_credit(CallTree *tree, float saving);

/* Notes a call that spends `cost` on choosing among its targets, in a copy that has no context profile. */
void call_tree_note_unwatched(CallTree *tree, float cost);

/* Chooses anew from the parsed and numbered graph. Returns whether the method should be parsed again. */
bool call_tree_revise(CallTree *tree);

/* After the last parse: adds the calls that it inlined to the compilation's lessons. */
void call_tree_teach(const CallTree *tree);

/* After the last parse: whether such calls cost enough to have profiling code look at them first. */
bool call_tree_wants_deeper_profile(const CallTree *tree);
