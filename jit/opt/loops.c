/* Takes the loops from the inside out: hoists what is invariant, and decides what becomes of the poll. */
#include "base/flags.h"
#include "jit/ir/clean.h"
#include "jit/ir/compilation.h"
#include "jit/ir/fold.h"
#include "jit/ir/frame_state.h"
#include "jit/ir/tally.h"
#include "jit/opt/loop.h"
#include "jit/opt/passes.h"

/* The work between polls is in nodes, and stands for about a millisecond, which is how long a safepoint may
 * have to wait. A loop that fits fewer trips than SHORTEST_STRIP into that keeps its poll. The constants here
 * were chosen, not measured. */
enum { MOST_WORK_BETWEEN_POLLS = 1 << 22, SHORTEST_STRIP = 64 };

/* Work that runs on fewer of the trips is not worth a register. */
#define LEAST_SHARE_HOISTED 0.1F
/* A loop with more trips than this is split into strips, whose cost is then negligible. A shorter one
 * speculates that it needs no poll at all. */
#define MANY_TRIPS 300

bool loop_is_invariant(const Loop *loop, Node *value)
{
    value = resolved(value);
    return !value || !value->block || !loop_contains(loop, value->block);
}

bool loop_may_speculate(const LoopView *view, Failure failure)
{
    return view->poll && !profile_has_failed(view->poll->state->method, view->poll->state->bci, failure);
}

static void speculate_at_entry(const LoopView *view, Node *guard, Failure failure)
{
    ASSERT(view->entry_state); /* see loop_may_speculate */
    guard->state = view->entry_state;
    guard->exit =
        (Exit){view->entry_state->method, view->entry_state->bci, failure, guard->exit.negated, false};
}

void loop_speculate(LoopView *view, Node *condition, Failure failure)
{
    if (!node_is_constant(condition, 1))
        speculate_at_entry(view, build_node(&view->preheader, IR_GUARD, IR_VOID, NODES(condition)), failure);
}

Failure loop_speculation_kind(const LoopView *view, const Block *block, Failure if_always_run)
{
    return block_dominates(block, loop_latch(view->loop)) ? if_always_run : FAILURE_LOOP_BRANCH;
}

/* The branch that leads to `block`, if there is one and it is invariant. */
static const Node *invariant_test_before(const Loop *loop, const Block *block)
{
    const Node *test = block->dominator->last;
    return block->predecessors.count == 1 && test->op == IR_BRANCH && loop_is_invariant(loop, test->inputs[0])
               ? test
               : NULL;
}

/* Whether an invariant branch decides if the loop ever reaches `block`. Such a branch often protects the
 * checks behind it, as `if (a != null)` does, so they would likely fail if they were made before the loop. */
static bool is_behind_invariant_test(const Loop *loop, const Block *block)
{
    for (; block != loop->header; block = block->dominator)
        if (invariant_test_before(loop, block))
            return true;
    return false;
}

/* As in `if (owner != null && owner != self) throw`: a guard that is all of one side of an invariant branch.
 * It anchors nothing, so it can be made before the loop together with the branch's test. */
static bool is_conditional_check(const Loop *loop, const Node *guard)
{
    const Block *block = guard->block;
    return block->first == guard && guard->next->op == IR_GOTO &&
           block->successors.at[0]->predecessors.count > 1 && invariant_test_before(loop, block) &&
           !is_behind_invariant_test(loop, block->dominator);
}

static bool can_hoist(const LoopView *view, const Node *node, AliasSet writes)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!loop_is_invariant(view->loop, node->inputs[i]))
            return false;
    switch (node->op) {
    case IR_LOAD:
        return node->access.order == ORDER_PLAIN && !node->access.is_unsafe &&
               node->access.alias != ALIAS_RUNTIME && !(writes >> node->access.alias & 1);
    case IR_GUARD:
        return !node->exit.is_expected &&
               (!is_behind_invariant_test(view->loop, node->block) ||
                is_conditional_check(view->loop, node)) &&
               loop_may_speculate(view, loop_speculation_kind(view, node->block, FAILURE_LOOP_PREDICATE));
    case IR_DIVIDE ... IR_REMAINDER_UNSIGNED:
        return type_is_float(node->type) || resolved(node->inputs[1])->stamp.min > 0;
    default: return node_is(node, IS_PURE);
    }
}

static void move_to_preheader(LoopView *view, Node *node)
{
    node_remove(node);
    node_insert(view->preheader.block, view->preheader.before, node);
}

static void hoist_guard(LoopView *view, Node *guard)
{
    Builder *b = &view->preheader;
    Failure failure = loop_speculation_kind(view, guard->block, FAILURE_LOOP_PREDICATE);
    if (is_conditional_check(view->loop, guard)) {
        const Block *fork = guard->block->dominator;
        Node *test = resolved(fork->last->inputs[0]), *condition = resolved(guard->inputs[0]);
        Node *is_skipped = fork->successors.at[0] == guard->block ? build_not(b, test) : test;
        Node *passes = guard->exit.negated ? build_not(b, condition) : condition;
        loop_speculate(view, build_binary(b, IR_OR, is_skipped, passes), failure);
        node_remove(guard);
        return;
    }
    Exit own = guard->exit;
    speculate_at_entry(view, guard, failure);
    /* A check that every trip makes most often fails for its own reason, such as a new class of receiver. To
     * blame the move for that would leave the loop with all its checks for good. */
    if (failure == FAILURE_LOOP_PREDICATE && b->graph->compilation->trusts_hoisting)
        guard->exit = own;
    move_to_preheader(view, guard);
}

void loop_hoist_invariants(LoopView *view)
{
    AliasSet writes = cfg_loop_writes(view->loop);
    VECTOR_EACH (block, view->loop->blocks) {
        if ((*block)->loop != view->loop ||
            (*block)->frequency < LEAST_SHARE_HOISTED * view->loop->header->frequency)
            continue;
        EACH_NODE (node, *block) {
            if (node->op == IR_AND)
                loop_steady_mask(view, node);
            if (!can_hoist(view, node, writes))
                continue;
            if (node->op == IR_GUARD)
                hoist_guard(view, node);
            else
                move_to_preheader(view, node);
            tally_add(view->preheader.graph, GAIN_HOISTED);
        }
    }
}

/* Whether every trip makes a Java call. A method polls as it is entered, so such a loop needs no poll. */
static bool always_calls(const Loop *loop)
{
    for (const Block *block = loop_latch(loop); block != loop->header->dominator; block = block->dominator)
        EACH_NODE (node, block)
            if (node->op == IR_CALL)
                return true;
    return false;
}

/* How many trips may pass between polls: few, if one trip's time is not known. */
static int64_t longest_strip(const Loop *loop)
{
    int64_t work = 1;
    VECTOR_EACH (block, loop->blocks)
        EACH_NODE (node, *block)
            work +=
                node->op == IR_CALL_C || node->op == IR_CALL_NATIVE || node->op == IR_NEW_ARRAY ? 1000 : 1;
    return MOST_WORK_BETWEEN_POLLS / work;
}

static bool starts_with_test(const LoopView *view, const Counter *counter)
{
    EACH_NODE (node, view->loop->header)
        if (node_is(node, IS_EFFECT))
            return false;
    return counter->test->block == view->loop->header;
}

/* Whether the loop makes at most about `trips` trips. */
static Node *build_is_short(Builder *b, const Counter *counter, int64_t trips)
{
    Node *start = build_unary(b, IR_CONVERT, IR_I64, resolved(counter->phi->inputs[0]));
    Node *limit = build_unary(b, IR_CONVERT, IR_I64, counter->limit);
    Node *low = counter->stride > 0 ? start : limit, *high = counter->stride > 0 ? limit : start;
    int64_t longest = trips * MAX(counter->stride, -counter->stride);
    Node *span = build_binary(b, IR_SUBTRACT, high, low);
    /* The distance between two longs may be too great for a signed one. */
    return counter->phi->type == IR_I32 ? build_with(b, IR_LESS, span, longest)
                                        : build_binary(b, IR_OR, build_binary(b, IR_LESS, high, low),
                                                       build_with(b, IR_BELOW, span, longest));
}

/* An IR_KEEP_ALIVE matters only to the safepoints before it, and it would keep LLVM from vectorising. So in a
 * loop that has no safepoint left, one of an invariant moves to the end of `preheader`. */
static void hoist_keep_alives(const Loop *loop, Block *preheader)
{
    VECTOR_EACH (block, loop->blocks)
        EACH_NODE (node, *block)
            if (node_is(node, IS_SAFEPOINT))
                return;
    VECTOR_EACH (block, loop->blocks) {
        EACH_NODE (node, *block) {
            if (node->op == IR_KEEP_ALIVE && loop_is_invariant(loop, node->inputs[0])) {
                node_remove(node);
                node_insert(preheader, preheader->last, node);
            }
        }
    }
}

/* Removes the poll of a counted loop that is known, or speculated, to be short. Otherwise returns whether the
 * loop should be split into strips of `*length` trips. */
static bool relieve_of_poll(LoopView *view, const Counter *counter, int64_t *length)
{
    *length = longest_strip(view->loop);
    if (*length < SHORTEST_STRIP)
        return false;
    if (counter->phi->inputs[1]->never_wraps) {
        Builder *b = &view->preheader;
        Node *is_short = build_is_short(b, counter, *length);
        bool seems_short =
            view->loop->header->frequency < MANY_TRIPS * b->block->frequency && is_short->op != IR_CONSTANT;
        if (node_is_constant(is_short, 1) || (seems_short && loop_may_speculate(view, FAILURE_LOOP_LIMIT))) {
            loop_speculate(view, is_short, FAILURE_LOOP_LIMIT);
            tally_add(b->graph, GAIN_POLL);
            node_remove(view->poll);
            hoist_keep_alives(view->loop, b->block);
            return false;
        }
    }
    /* A meter charges for one trip each time that it is passed, so metered code has no strips. */
    return !view->preheader.graph->compilation->meter && starts_with_test(view, counter);
}

typedef struct Split {
    LoopView view;
    Counter counter;
    int64_t length;
} Split;

LoopView loop_view(Graph *graph, Loop *loop)
{
    LoopView view = {.loop = loop,
                     .preheader = builder_before(graph, loop_preheader(loop)->last),
                     .poll = cfg_loop_poll(loop)};
    if (view.poll)
        view.entry_state = state_across_edge(graph, view.poll->state, loop->header, 0);
    return view;
}

void pass_optimise_loops(Graph *graph)
{
    cfg_normalise_loops(graph);
    VECTOR(Split) splits = {0};
    VECTOR_EACH (loop, graph->loops) {
        Split split = {.view = loop_view(graph, *loop)};
        loop_hoist_invariants(&split.view);
        if (!split.view.poll)
            continue;
        bool is_counted = loop_find_counter(&split.view, &split.counter);
        if (is_counted && flags.RangeCheckElimination)
            loop_check_ranges_once(&split.view, &split.counter);
        if (always_calls(*loop) && !graph->compilation->meter)
            node_remove(split.view.poll);
        else if (is_counted && !(*loop)->has_children &&
                 relieve_of_poll(&split.view, &split.counter, &split.length))
            ARENA_PUSH(graph->arena, splits, split);
    }
    /* This comes last, because it makes new loops. */
    VECTOR_EACH (split, splits) {
        loop_split_into_strips(&split->view, &split->counter, split->length);
        hoist_keep_alives(split->view.loop, loop_preheader(split->view.loop));
    }
    graph_clean(graph);
}
