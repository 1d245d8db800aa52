/* Range-check elimination.
 *
 * An index that is linear in the counter passes a check on every trip if it does on the first and the last.
 * Those two are worked out in 64 bits, where nothing wraps; if they fit an int, the loop's own wrapping
 * arithmetic gives the same values.
 */
#include "base/map.h"
#include "jit/ir/fold.h"
#include "jit/ir/tally.h"
#include "jit/opt/loop.h"

/* These keep the 64-bit arithmetic from overflowing, and the search of an index short. */
enum { LARGEST_SCALE = 1 << 12, DEEPEST_INDEX = 6 };

/* scale * counter + offset, where the offset is an invariant IR_I64. */
typedef struct Linear {
    int64_t scale;
    Node *offset;
} Linear;

typedef struct Ranges {
    LoopView *view;
    const Counter *counter;
    Node *ends[2]; /* the counter's first and last values in the body */
    Node *never_entered;
    Node *speculations[FAILURE_COUNT];
    Map wide_indexes; /* by index: the same value as an IR_I64 that cannot wrap */
} Ranges;

static Node *widen(Builder *b, Node *value)
{
    return build_unary(b, IR_CONVERT, IR_I64, resolved(value));
}

/* Adds `factor` times `value` to `sum`. */
static bool add_linear(Ranges *r, Node *value, int64_t factor, Linear *sum, int depth)
{
    Builder *b = &r->view->preheader;
    value = resolved(value);
    if (depth > DEEPEST_INDEX || factor > LARGEST_SCALE || factor < -LARGEST_SCALE)
        return false;
    if (loop_is_invariant(r->view->loop, value)) {
        sum->offset =
            build_binary(b, IR_ADD, sum->offset, build_with(b, IR_MULTIPLY, widen(b, value), factor));
        return true;
    }
    Node **in = value->inputs;
    switch (value->op) {
    case IR_ADD:
    case IR_SUBTRACT:
        return add_linear(r, in[0], factor, sum, depth + 1) &&
               add_linear(r, in[1], value->op == IR_ADD ? factor : -factor, sum, depth + 1);
    case IR_MULTIPLY:
        return in[1]->op == IR_CONSTANT && add_linear(r, in[0], factor * in[1]->bits, sum, depth + 1);
    case IR_SHIFT_LEFT:
        return in[1]->op == IR_CONSTANT &&
               add_linear(r, in[0], factor * ((int64_t)1 << (in[1]->bits & 31)), sum, depth + 1);
    default: break;
    }
    /* Another counter is its own start, plus a multiple of how far the loop's has come. */
    int64_t stride = loop_counter_stride(r->view->loop, value), multiple = stride / r->counter->stride;
    if (!stride || stride % r->counter->stride)
        return false;
    sum->scale += factor * multiple;
    return value == r->counter->phi ||
           (add_linear(r, in[0], factor, sum, depth + 1) &&
            add_linear(r, r->counter->phi->inputs[0], -factor * multiple, sum, depth + 1));
}

static Node *build_linear(Builder *b, Linear linear, Node *counter)
{
    return build_binary(b, IR_ADD, build_with(b, IR_MULTIPLY, counter, linear.scale), linear.offset);
}

static void find_ends(Ranges *r)
{
    Builder *b = &r->view->preheader;
    const Counter *counter = r->counter;
    int direction = counter->stride > 0 ? 1 : -1;
    Node *first = widen(b, counter->phi->inputs[0]);
    Node *last =
        build_with(b, IR_SUBTRACT, widen(b, counter->limit), counter->includes_limit ? 0 : direction);
    r->never_entered =
        direction > 0 ? build_binary(b, IR_LESS, last, first) : build_binary(b, IR_LESS, first, last);
    if (counter->stride != direction)
        last = build_binary(b, IR_SUBTRACT, last,
                            build_with(b, IR_REMAINDER, build_binary(b, IR_SUBTRACT, last, first),
                                       counter->stride * direction));
    r->ends[0] = first;
    r->ends[1] = last;
}

/* Whether the guard passes when its operand at `side` has the exact value `value`. */
static Node *build_passes(Builder *b, const Node *guard, uint32_t side, Node *value)
{
    const Node *condition = resolved(guard->inputs[0]);
    Node *other = widen(b, condition->inputs[1 - side]);
    if (condition->op == IR_BELOW)
        return build_binary(b, IR_BELOW, value, build_with(b, IR_MAX, other, 0));
    Node *is_less = side ? build_binary(b, IR_LESS, other, value) : build_binary(b, IR_LESS, value, other);
    Node *fits = build_with(b, IR_BELOW, build_with(b, IR_SUBTRACT, value, INT32_MIN), (int64_t)1 << 32);
    return build_binary(b, IR_AND, guard->exit.negated ? build_not(b, is_less) : is_less, fits);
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
    Builder *b = &r->view->preheader;
    const Node *condition = resolved(guard->inputs[0]);
    Failure failure = loop_speculation_kind(r->view, guard->block, FAILURE_LOOP_RANGE);
    bool is_range_check = condition->op == IR_BELOW && !guard->exit.negated;
    if ((!is_range_check && condition->op != IR_LESS) || condition->inputs[0]->type != IR_I32 ||
        guard->exit.is_expected || !loop_may_speculate(r->view, failure))
        return;
    uint32_t side = !is_range_check && loop_is_invariant(r->view->loop, condition->inputs[0]);
    Node *index = resolved(condition->inputs[side]);
    Linear linear = {0, build_long(b, 0)};
    if (!loop_is_invariant(r->view->loop, condition->inputs[1 - side]) ||
        !add_linear(r, index, 1, &linear, 0))
        return;

    for (int end = 0; end < 2 && !(is_range_check && is_implied_by_test(r->counter, condition)); end++) {
        Node *passes = build_passes(b, guard, side, build_linear(b, linear, r->ends[end]));
        r->speculations[failure] =
            r->speculations[failure] ? build_binary(b, IR_AND, r->speculations[failure], passes) : passes;
    }
    tally_add(b->graph, GAIN_RANGE_CHECK);
    Builder here = builder_before(b->graph, guard);
    if (is_range_check)
        map_put(&r->wide_indexes, (uintptr_t)index,
                build_linear(&here, linear, widen(&here, r->counter->phi)));
    node_replace(guard, build_node(&here, IR_ANCHOR, IR_VOID, 0, NULL));
}

/* Gives an access the 64-bit form of its index. LLVM can see that such an address moves by a fixed step,
 * which it must in order to vectorise; an int index might wrap, for all that it knows. */
static void widen_index(const Ranges *r, Node *access)
{
    Node *wide = access->inputs[1] ? map_get(&r->wide_indexes, (uintptr_t)resolved(access->inputs[1])) : NULL;
    if (wide && wide->block && loop_contains(r->view->loop, wide->block) &&
        block_dominates(wide->block, access->block))
        access->inputs[1] = wide;
}

void loop_check_ranges_once(LoopView *view, const Counter *counter)
{
    Builder *b = &view->preheader;
    Ranges r = {.view = view, .counter = counter, .wide_indexes.arena = b->graph->arena};
    find_ends(&r);
    VECTOR_EACH (block, view->loop->blocks) {
        if (!block_dominates(counter->body, *block))
            continue;
        EACH_NODE (node, *block) {
            if (node->op == IR_GUARD)
                check_once(&r, node);
            else if (node->op == IR_LOAD || node->op == IR_STORE)
                widen_index(&r, node);
        }
    }
    for (Failure failure = 0; failure < FAILURE_COUNT; failure++)
        if (r.speculations[failure])
            loop_speculate(view, build_binary(b, IR_OR, r.never_entered, r.speculations[failure]), failure);
}
