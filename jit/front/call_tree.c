#include "jit/front/call_tree.h"

#include "jit/aot/lessons.h"
#include "jit/aot/recall.h"
#include "jit/front/sizes.h"
#include "runtime/model/profile.h"

#include <math.h>

/* The price of a node starts at LEAST_PRICE, and rises by as much again with every PRICE_STEP nodes that are
 * inlined: a large method costs more for each node, in compile time, spills and the instruction cache. So a
 * call that runs once for each run of the method and saves 20 nodes may bring in some 650.
 *
 * Measured with flat prices in tier 3: on H2, Xalan, Jackson, Clojure and Rhino, 0.02 runs no faster than
 * 0.06 and takes half as long again to compile, and 0.2 is 7% slower on all but H2. The small methods of the
 * kernel Recursion are a quarter slower at 0.05 than at 0.02. The other constants here were chosen, not
 * measured. */
#define LEAST_PRICE 0.012F
#define PRICE_STEP 400.0F
/* The most nodes that a method takes in, however hot its calls. */
#define BUDGET 5000.0F
/* Profiling code must look into whatever the higher tiers may inline, though its frequencies are rougher. */
#define PROFILING_GENEROSITY 1.25F
/* A call goes on trial if it would pay with this many times the benefit that shows from outside. */
#define OPTIMISM 1.5F
/* The share of a callee's work that a known argument is taken to remove. */
#define FOLDED_SHARE 0.01F
/* A method that runs more nodes than this at each call is called the less often for its heat. */
#define USUAL_WORK 1000.0F

/* For each parse, how many nodes it may make on trial, those that fold at once included. The last only
 * carries out a choice among the calls that have been tried. */
static const uint32_t trial_allowances[] = {5000, 5000, 5000, 1000};
enum { LAST_ROUND = COUNT_OF(trial_allowances) - 1 };

typedef enum Choice : uint8_t { UNDECIDED, ACCEPTED, REJECTED, CROWDED_OUT } Choice;

struct TreeCall {
    Candidate as;
    Choice choice;
    /* Of the callee's copy, with the calls that it makes as calls. If the present parse has no copy, it is an
     * estimate, or the extent that the copy had when it was rejected. */
    float size;

    /* Of the present parse. */
    TreeCall *caller;
    bool is_inlined;
    bool is_postponed;      /* it might pay, but the trials before it had made the graph too large */
    float credit;           /* see call_tree_credit */
    float work;             /* in the copy and its inlined callees, for each run of the method */
    float own_extent;       /* the size of the callee's own code, with what that would inline */
    bool is_inlined_anyway; /* in the own code of the method that makes the call */

    /* Of the last appraisal. */
    float extent;  /* the size with the callees that pay */
    float surplus; /* of their benefit and its own over the price of that extent */
    bool pays;
};

static float generosity(const CallTree *tree)
{
    return tree->compilation->tier == TIER_PROFILING ? PROFILING_GENEROSITY : 1;
}

/* In a method that has grown by so many nodes. */
static float price_at(float growth)
{
    return LEAST_PRICE * (1 + fmaxf(growth, 0) / PRICE_STEP);
}

static float dilution_for(float work)
{
    return fmaxf(work / USUAL_WORK, 1);
}

/* Profiles are short, so frequencies are hedged. A long loop may be shorter than it seems, so dilution leaves
 * a share of a frequency, up to a limit. A rare call may be less rare, so a weight below 1 is raised. */
#define UNDILUTED_SHARE 0.05F
#define MOST_UNDILUTED 0.15F
#define RARITY_EXPONENT 0.8F

/* How often a call is taken to run for each USUAL_WORK of its method. */
static float weight_of(float frequency, float dilution)
{
    float weight = fmaxf(frequency / dilution, fminf(UNDILUTED_SHARE * frequency, MOST_UNDILUTED));
    return weight < 1 ? powf(weight, RARITY_EXPONENT) : weight;
}

static float benefit_of(const CallTree *tree, const TreeCall *call)
{
    return weight_of(call->as.frequency, tree->dilution) * call->as.saving +
           (call->as.has_known_argument ? FOLDED_SHARE * call->work / tree->dilution : 0);
}

/* ---- While parsing ---- */

static uint32_t nodes_on_trial(const CallTree *tree)
{
    uint32_t in_span = tree->compilation->graph->node_count - tree->spans.at[tree->spans.count - 1].first_id;
    return tree->trial_nodes + (tree->open->choice == UNDECIDED ? in_span : 0);
}

static void open_span(CallTree *tree, TreeCall *owner)
{
    tree->trial_nodes = nodes_on_trial(tree);
    tree->open = owner;
    ARENA_PUSH(&tree->arena, tree->spans, (TreeSpan){tree->compilation->graph->node_count, owner});
}

void call_tree_begin_parse(CallTree *tree, Compilation *compilation)
{
    tree->compilation = compilation;
    tree->calls.arena = tree->taught.arena = &tree->arena;
    tree->is_taught = compilation->repeats_choices && recall_choices(compilation->method, &tree->taught);
    tree->dilution = fmaxf(tree->dilution, 1);
    tree->root = tree->open = ARENA_NEW(&tree->arena, TreeCall);
    *tree->root = (TreeCall){.choice = ACCEPTED, .is_inlined = true, .pays = true};
    tree->met.count = tree->spans.count = tree->trial_nodes = 0;
    tree->unwatched_cost = 0;
    ARENA_PUSH(&tree->arena, tree->spans, (TreeSpan){0, tree->root});
}

static TreeCall *meet(CallTree *tree, Candidate candidate)
{
    /* A record serves one call of each parse. Another with the same key gets the next. */
    TreeCall *call;
    while ((call = map_get(&tree->calls, candidate.key)) && call->caller)
        candidate.key = hash_mix(candidate.key, 1) | 1;
    if (!call) {
        call = ARENA_NEW(&tree->arena, TreeCall);
        map_put(&tree->calls, candidate.key, call);
    }
    *call = (TreeCall){.as = candidate, .choice = call->choice, .size = call->size, .caller = tree->open};
    ARENA_PUSH(&tree->arena, tree->met, call);
    return call;
}

/* What earlier trees have measured saves trying the same large subtree for one caller after another. But a
 * recursive method was measured with copies of itself in it, which one more copy need not bring. */
static float expected_size(CallTree *tree, const Candidate *candidate)
{
    const Profile *profile = candidate->callee->profile;
    return profile && profile->inlined_size && !candidate->has_known_object &&
                   candidate->callee != tree->compilation->method
               ? (float)profile->inlined_size
               : size_estimate(&tree->arena, candidate->callee);
}

static Choice choose_for_trial(CallTree *tree, TreeCall *call)
{
    call->size = expected_size(tree, &call->as);
    float hoped = OPTIMISM * generosity(tree) * benefit_of(tree, call),
          growth = call->size - call->as.call_size;
    if (hoped < price_at(growth) * growth)
        return REJECTED;
    /* Roughly half of the nodes that the parser makes are left after value numbering. */
    uint32_t spent = nodes_on_trial(tree);
    float price = fmaxf(tree->price, price_at(growth + (float)spent / 2));
    call->is_postponed =
        growth > call->as.call_size && (hoped < price * growth || spent > trial_allowances[tree->round]);
    return call->is_postponed ? CROWDED_OUT : ACCEPTED;
}

const char *call_tree_enter(CallTree *tree, Candidate candidate)
{
    TreeCall *call = meet(tree, candidate);
    if (tree->is_taught)
        call->choice = map_get(&tree->taught, lessons_key_of_call(call->as.key)) ? ACCEPTED : REJECTED;
    switch (call->choice == UNDECIDED ? choose_for_trial(tree, call) : call->choice) {
    case REJECTED: return "saves too little for its size";
    case CROWDED_OUT: return "the caller has grown too large";
    default: break;
    }
    call->is_inlined = true;
    open_span(tree, call);
    return NULL;
}

void call_tree_leave(CallTree *tree, float result_saving)
{
    tree->open->as.saving += result_saving;
    open_span(tree, tree->open->caller);
}

void call_tree_credit(CallTree *tree, float saving)
{
    tree->open->credit += saving;
}

void call_tree_note_unwatched(CallTree *tree, float cost)
{
    tree->unwatched_cost += cost;
}

/* ---- Between parses ---- */

/* Sets the size and work of each copy. Returns the size of the graph. */
static float measure(CallTree *tree)
{
    Graph *graph = tree->compilation->graph;
    TreeCall **owners = ARENA_ARRAY(graph->arena, TreeCall *, graph->node_count);
    uint32_t id = graph->node_count;
    for (uint32_t i = tree->spans.count; i--;) {
        tree->spans.at[i].owner->size = 0;
        while (id > tree->spans.at[i].first_id)
            owners[--id] = tree->spans.at[i].owner;
    }
    float total = 0;
    EACH_BLOCK (block, graph) {
        EACH_NODE (node, block) {
            float size = size_of_node(node);
            owners[node->id]->size += size;
            owners[node->id]->work += size * block->frequency;
            total += size;
        }
    }
    for (uint32_t i = tree->met.count; i--;) {
        TreeCall *call = tree->met.at[i];
        call->caller->size += call->is_inlined ? call->as.call_size : 0;
        call->caller->work += call->work;
    }
    return total;
}

/* Whether the method that makes the call would inline it in its own code. */
static bool is_inlined_in_own_code(const TreeCall *call)
{
    float entries = call->caller->as.frequency;
    float weight = weight_of(call->as.frequency / entries, dilution_for(call->caller->work / entries));
    float growth = call->own_extent - call->as.call_size;
    return weight * call->as.saving >= price_at(growth) * growth;
}

static void find_own_extents(CallTree *tree)
{
    VECTOR_EACH (call, tree->met)
        (*call)->own_extent = (*call)->size;
    for (uint32_t i = tree->met.count; i--;) {
        TreeCall *call = tree->met.at[i];
        call->is_inlined_anyway = call->caller != tree->root && is_inlined_in_own_code(call);
        call->caller->own_extent += call->is_inlined_anyway ? call->own_extent - call->as.call_size : 0;
        /* A known object may have brought in or folded away any amount of code. */
        if (call->is_inlined && !call->as.has_known_object && call->as.callee->profile)
            call->as.callee->profile->inlined_size = (uint16_t)fminf(fmaxf(call->own_extent, 1), UINT16_MAX);
    }
}

/* That a method which is left a call becomes hot enough to have optimised code of its own. */
#define CHANCE_OF_OWN_CODE 0.75F

/* What a call adds to the surplus of the copy that makes it. If it is inlined anyway, its benefit is had
 * without that copy too, and is lost if the copy leaves it a call. */
static float surplus_for_caller(const CallTree *tree, const TreeCall *call)
{
    float surplus = call->pays ? call->surplus : 0, benefit = benefit_of(tree, call);
    return call->is_inlined_anyway ? fmaxf(surplus - benefit, -CHANCE_OF_OWN_CODE * benefit) : surplus;
}

/* Finds the calls that pay at this price, each together with those in it that do. Returns the nodes that they
 * would add to the method. */
static float appraise(CallTree *tree, float price)
{
    price /= generosity(tree);
    tree->root->extent = 0;
    VECTOR_EACH (at, tree->met) {
        TreeCall *call = *at;
        call->extent = call->size;
        call->surplus = benefit_of(tree, call) + call->credit / tree->dilution -
                        price * (call->size - call->as.call_size);
    }
    for (uint32_t i = tree->met.count; i--;) {
        TreeCall *call = tree->met.at[i];
        bool is_no_larger = call->extent <= call->as.call_size;
        bool is_possible = call->is_inlined || (call->is_postponed && tree->round < LAST_ROUND);
        call->pays = is_possible && (call->surplus > 0 || is_no_larger);
        call->caller->extent += call->pays ? call->extent - call->as.call_size : 0;
        call->caller->surplus += surplus_for_caller(tree, call);
    }
    return tree->root->extent;
}

static bool is_too_low(CallTree *tree, float price)
{
    float growth = appraise(tree, price);
    return price < price_at(growth) || growth > BUDGET * generosity(tree);
}

/* Leaves the tree appraised at about the lowest price that is not too low for what it buys. */
static float find_price(CallTree *tree)
{
    /* A binary search for the exponent, with factors from 2^8 down to 2^(1/8). */
    float price = LEAST_PRICE, factor = 0x1p16F;
    for (int step = 0; step < 7; step++) {
        factor = sqrtf(factor);
        if (is_too_low(tree, price * factor))
            price *= factor;
    }
    appraise(tree, price * factor);
    return price * factor;
}

/* The share of the graph that must be needless for another parse to be cheaper than compiling it. */
static const float tolerated_excess[] = {
    [TIER_PROFILING] = 0.4F, [TIER_OPTIMISED] = 0.15F, [TIER_LLVM] = 0.03F};
/* And the share of the method's work that the postponed calls must save. */
#define LEAST_GAIN 0.003F

bool call_tree_revise(CallTree *tree)
{
    if (!tree->root || tree->is_taught)
        return false;
    float size = measure(tree), excess = 0, gain = 0;
    if (tree->round++ == LAST_ROUND)
        return false;
    tree->dilution = dilution_for(tree->root->work);
    find_own_extents(tree);
    tree->price = find_price(tree);

    VECTOR_EACH (at, tree->met) {
        TreeCall *call = *at;
        bool is_judged = call->caller->pays && (call->is_inlined || call->is_postponed);
        call->pays &= call->caller->pays;
        if (call->is_inlined && !call->pays)
            excess += call->size - call->as.call_size;
        if (call->is_postponed && call->pays)
            gain += call->as.frequency * call->as.saving;
        if (is_judged) {
            float rebate = (tree->price - price_at(call->extent)) * call->extent;
            call->choice = call->pays ? ACCEPTED : call->surplus + rebate > 0 ? CROWDED_OUT : REJECTED;
            call->size = call->extent;
        }
        call->caller = NULL;
    }
    return excess > tolerated_excess[tree->compilation->tier] * size || gain > LEAST_GAIN * tree->root->work;
}

void call_tree_teach(const CallTree *tree)
{
    Lessons *lessons = tree->compilation->lessons;
    lessons_begin_choices(lessons);
    VECTOR_EACH (call, tree->met)
        if ((*call)->is_inlined)
            lessons_note_choice(lessons, (*call)->as.key);
}

/* As a share of the method's work. */
#define NOTABLE_UNWATCHED_COST 0.01F

bool call_tree_wants_deeper_profile(const CallTree *tree)
{
    return tree->unwatched_cost > NOTABLE_UNWATCHED_COST * tree->root->work;
}
