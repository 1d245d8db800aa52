/* Range-check elimination: a check of a value that is linear in the counter is made before the loop, for the
 * first trip and the last. That covers the indexes of arrays, and the long offsets into memory segments. */
#include "base/map.h"
#include "jit/ir/fold.h"
#include "jit/ir/tally.h"
#include "jit/opt/linear.h"

typedef struct Ranges {
    Trips trips;
    Node *speculations[FAILURE_COUNT];
    Map wide_indexes; /* by index: the same value as an IR_I64 that cannot wrap */
} Ranges;

static Node *widen(Builder *b, Node *value)
{
    return build_unary(b, IR_CONVERT, IR_I64, resolved(value));
}

static void demand(Ranges *r, Failure failure, Node *condition)
{
    Node **all = &r->speculations[failure];
    *all = *all ? build_binary(&r->trips.view->preheader, IR_AND, *all, condition) : condition;
}

/* Demands that the guard passes on every trip, when its operand at `side` has that form. */
static void demand_passing(Ranges *r, Failure failure, const Node *guard, uint32_t side, Linear form)
{
    const Trips *trips = &r->trips;
    Builder *b = &trips->view->preheader;
    const Node *condition = resolved(guard->inputs[0]);
    Node *other = widen(b, condition->inputs[1 - side]);
    bool is_of_ints = condition->inputs[0]->type == IR_I32;
    demand(r, failure, form.proviso);
    if (is_of_ints && condition->op == IR_BELOW) {
        demand(r, failure, linear_is_within(trips, form, 0, build_with(b, IR_MAX, other, 0)));
        return;
    }
    bool rises = (form.scale > 0) == (trips->counter->stride > 0);
    Node *lowest = linear_build(b, form, trips->ends[!rises]),
         *highest = linear_build(b, form, trips->ends[rises]);
    if (is_of_ints) {
        demand(r, failure, linear_is_within(trips, form, INT32_MIN, build_long(b, (int64_t)1 << 32)));
    } else {
        demand(r, failure, linear_is_gentle(trips, form));
        demand(r, failure, build_not(b, build_binary(b, condition->op, highest, lowest)));
    }
    /* Nothing wraps, so only the end that is nearer to failing needs the test. */
    Node *nearest = (side == 0) != guard->exit.negated ? highest : lowest;
    Node *holds = build_binary(b, condition->op, side ? other : nearest, side ? nearest : other);
    demand(r, failure, guard->exit.negated ? build_not(b, holds) : holds);
}

/* As in `for (int i = 0; i < a.length; i++) a[i]`. */
static bool is_implied_by_test(const Counter *counter, const Node *check)
{
    return resolved(check->inputs[0]) == counter->phi && counter->stride > 0 &&
           counter->phi->stamp.min >= 0 && !counter->includes_limit &&
           fold_is_same_value(check->inputs[1], counter->limit);
}

static void check_once(Ranges *r, Node *guard)
{
    const LoopView *view = r->trips.view;
    const Counter *counter = r->trips.counter;
    const Node *condition = resolved(guard->inputs[0]);
    Failure failure = loop_speculation_kind(view, guard->block, FAILURE_LOOP_RANGE);
    bool is_range_check = condition->op == IR_BELOW && !guard->exit.negated;
    if ((!is_range_check && condition->op != IR_LESS) || !type_is_integer(condition->inputs[0]->type) ||
        guard->exit.is_expected || !loop_may_speculate(view, failure))
        return;
    uint32_t side = !is_range_check && loop_is_invariant(view->loop, condition->inputs[0]);
    Node *index = resolved(condition->inputs[side]);
    Linear form;
    if (!loop_is_invariant(view->loop, condition->inputs[1 - side]) || !linear_find(&r->trips, index, &form))
        return;

    if (!(is_range_check && is_implied_by_test(counter, condition)))
        demand_passing(r, failure, guard, side, form);
    Builder here = builder_before(view->preheader.graph, guard);
    tally_add(here.graph, GAIN_RANGE_CHECK);
    if (is_range_check && index->type == IR_I32)
        map_put(&r->wide_indexes, (uintptr_t)index, linear_build(&here, form, widen(&here, counter->phi)));
    node_replace(guard, build_node(&here, IR_ANCHOR, IR_VOID, 0, NULL));
}

/* Gives an access the 64-bit form of its index. LLVM can see that such an address moves by a fixed step,
 * which it must in order to vectorise; an int index might wrap, for all that it knows. */
static void widen_index(const Ranges *r, Node *access)
{
    Node *wide = access->inputs[1] ? map_get(&r->wide_indexes, (uintptr_t)resolved(access->inputs[1])) : NULL;
    if (wide && wide->block && loop_contains(r->trips.view->loop, wide->block) &&
        block_dominates(wide->block, access->block))
        access->inputs[1] = wide;
}

/* Does as much for an access through Unsafe, which has a long offset into an object, or a bare address. LLVM
 * cannot follow a pointer that is made of an integer on every trip, so the latter gets an invariant base. */
static void straighten_address(Ranges *r, Node *access)
{
    const LoopView *view = r->trips.view;
    bool is_bare = !access->inputs[1];
    Node *place = resolved(access->inputs[!is_bare]);
    Failure failure = loop_speculation_kind(view, access->block, FAILURE_LOOP_RANGE);
    Linear form;
    if (place->type != IR_I64 || !linear_find(&r->trips, place, &form) || form.scale == 0)
        return;
    if (!node_is_constant(form.proviso, true) && !loop_may_speculate(view, failure))
        return;
    demand(r, failure, form.proviso);
    Builder here = builder_before(view->preheader.graph, access);
    Node *counter = widen(&here, r->trips.counter->phi);
    if (!is_bare) {
        access->inputs[1] = linear_build(&here, form, counter);
        return;
    }
    access->access.scale = (uint8_t)MIN(__builtin_ctzll((uint64_t)form.scale), 3);
    access->inputs[0] = form.offset;
    access->inputs[1] = build_with(&here, IR_MULTIPLY, counter, form.scale >> access->access.scale);
}

static void visit(Ranges *r, Node *node)
{
    if (node->op == IR_GUARD) {
        check_once(r, node);
    } else if (node->op == IR_LOAD || node->op == IR_STORE) {
        if (node->access.is_unsafe)
            straighten_address(r, node);
        widen_index(r, node);
    }
}

void loop_check_ranges_once(LoopView *view, const Counter *counter)
{
    Builder *b = &view->preheader;
    Ranges r = {.trips = linear_trips(view, counter), .wide_indexes.arena = b->graph->arena};
    VECTOR_EACH (block, view->loop->blocks)
        if (block_dominates(counter->body, *block))
            EACH_NODE (node, *block)
                visit(&r, node);
    for (Failure failure = 0; failure < FAILURE_COUNT; failure++)
        if (r.speculations[failure])
            loop_speculate(view, build_binary(b, IR_OR, r.trips.never_entered, r.speculations[failure]),
                           failure);
}
