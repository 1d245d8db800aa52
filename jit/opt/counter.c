/* Counted loops: finding the counter, and running the loop in strips. */
#include "jit/ir/fold.h"
#include "jit/ir/stamp.h"
#include "jit/ir/tally.h"
#include "jit/opt/loop.h"

/* Keeps the products that are made of strides far from overflow. */
enum { LONGEST_STRIDE = 1 << 20 };

int64_t loop_counter_stride(const Loop *loop, Node *phi)
{
    if (phi->op != IR_PHI || phi->block != loop->header || !type_is_integer(phi->type))
        return 0;
    const Node *step = phi->inputs[1] = resolved(phi->inputs[1]);
    bool is_step =
        step->op == IR_ADD && resolved(step->inputs[0]) == phi && step->inputs[1]->op == IR_CONSTANT;
    return is_step && step->inputs[1]->bits >= -LONGEST_STRIDE && step->inputs[1]->bits <= LONGEST_STRIDE
               ? step->inputs[1]->bits
               : 0;
}

/* Reads a branch on which the loop goes on if its condition is `stays`. */
static bool read_test(const LoopView *view, Node *branch, bool stays, Counter *counter)
{
    const Node *condition = resolved(branch->inputs[0]);
    if (condition->op != IR_LESS && (condition->op != IR_EQUAL || stays))
        return false;
    for (uint32_t side = 0; side < 2; side++) {
        Node *phi = resolved(condition->inputs[side]), *limit = resolved(condition->inputs[1 - side]);
        int64_t stride = loop_counter_stride(view->loop, phi);
        if (!stride || !loop_is_invariant(view->loop, limit))
            continue;
        bool fits = condition->op == IR_EQUAL
                        ? (stride == 1 || stride == -1) && loop_may_speculate(view, FAILURE_LOOP_RANGE)
                        : (stride > 0) == (stays == (side == 0));
        *counter = (Counter){phi,    stride,
                             limit,  condition->op == IR_LESS && !stays,
                             branch, branch->block->successors.at[!stays]};
        return fits;
    }
    return false;
}

/* Whether the counter is still short of `limit`, or at it if that is included. */
static Node *build_stays(Builder *b, const Counter *counter, Node *value, Node *limit)
{
    Node *low = counter->stride > 0 ? value : limit, *high = counter->stride > 0 ? limit : value;
    return counter->includes_limit ? build_not(b, build_binary(b, IR_LESS, high, low))
                                   : build_binary(b, IR_LESS, low, high);
}

static void set_limit(Graph *graph, const Counter *counter, Node *limit)
{
    Builder b = builder_before(graph, counter->test);
    Node *stays = build_stays(&b, counter, counter->phi, limit);
    counter->test->inputs[0] =
        counter->test->block->successors.at[0] == counter->body ? stays : build_not(&b, stays);
}

/* A loop that runs until its counter equals the limit is an ordinary one if it starts on the near side. */
static void replace_equality(LoopView *view, const Counter *counter)
{
    Counter inclusive = *counter;
    inclusive.includes_limit = true;
    loop_speculate(
        view, build_stays(&view->preheader, &inclusive, resolved(counter->phi->inputs[0]), counter->limit),
        FAILURE_LOOP_RANGE);
    set_limit(view->preheader.graph, counter, counter->limit);
}

/* Guards, before the loop, that the limit is far enough from the end of the type's range for the counter
 * never to wrap, and records that in the IR. Returns false if it may not speculate so. */
static bool bound_counter(LoopView *view, const Counter *counter)
{
    Builder *b = &view->preheader;
    Node *phi = counter->phi, *step = phi->inputs[1], *start = resolved(phi->inputs[0]);
    Stamp widest = stamp_widest(phi->type);
    bool rises = counter->stride > 0;
    int64_t overshoot = counter->stride + (counter->includes_limit ? 0 : rises ? -1 : 1);
    Node *edge = builder_new_constant(b->graph, phi->type, (rises ? widest.max : widest.min) - overshoot);
    Node *is_safe = build_not(b, rises ? build_binary(b, IR_LESS, edge, counter->limit)
                                       : build_binary(b, IR_LESS, counter->limit, edge));
    if (!node_is_constant(is_safe, 1) &&
        (is_safe->op == IR_CONSTANT || !loop_may_speculate(view, FAILURE_LOOP_RANGE)))
        return false;
    loop_speculate(view, is_safe, FAILURE_LOOP_RANGE);
    step->never_wraps |= block_dominates(counter->body, step->block);
    if (rises)
        phi->stamp.min = MAX(phi->stamp.min, start->stamp.min);
    else
        phi->stamp.max = MIN(phi->stamp.max, start->stamp.max);
    return true;
}

bool loop_find_counter(LoopView *view, Counter *counter)
{
    const Loop *loop = view->loop;
    VECTOR_EACH (each, loop->blocks) {
        Block *block = *each;
        if (block->loop != loop || block->last->op != IR_BRANCH || !block_dominates(block, loop_latch(loop)))
            continue;
        bool stays = loop_contains(loop, block->successors.at[0]);
        if (stays == loop_contains(loop, block->successors.at[1]) ||
            !read_test(view, block->last, stays, counter))
            continue;
        if (resolved(block->last->inputs[0])->op == IR_EQUAL)
            replace_equality(view, counter);
        return bound_counter(view, counter);
    }
    return false;
}

/* The nearer of the limit and the counter `length` trips on, which must not wrap. */
static Node *build_strip_limit(Builder *b, const Counter *counter, Node *start, int64_t length)
{
    Stamp widest = stamp_widest(start->type);
    int64_t reach = MIN(MAX(length * counter->stride, (int64_t)INT32_MIN / 2), (int64_t)INT32_MAX / 2);
    IrOp nearer = counter->stride > 0 ? IR_MIN : IR_MAX;
    Node *clamped = build_with(b, nearer, start, (counter->stride > 0 ? widest.max : widest.min) - reach);
    return build_binary(b, nearer, build_with(b, IR_ADD, clamped, reach), counter->limit);
}

/*   preheader -> header <-> body        preheader -> outer -> header <-> body
 *                  |                                   ^         |
 *                 exit                                poll <- more trips? -> exit
 */
void loop_split_into_strips(LoopView *view, const Counter *counter, int64_t length)
{
    Graph *graph = view->preheader.graph;
    Block *header = view->loop->header;
    Block *exit = header->successors.at[header->successors.at[0] == counter->body];
    Block *outer = block_split_edge(graph, header, 0), *after = block_split_edge(graph, exit, 0);
    Block *again = block_new(graph, header->frequency / (float)length);
    outer->frequency += again->frequency;
    after->frequency += again->frequency;

    Builder b = builder_before(graph, after->last);
    Node *more = build_stays(&b, counter, counter->phi, counter->limit);
    node_remove(after->last);
    b.before = NULL;
    build_node(&b, IR_BRANCH, IR_VOID, NODES(more))->probability = again->frequency / after->frequency;
    after->successors.count = exit->predecessors.count = 0;
    block_link(graph, after, again);
    block_link(graph, after, exit);

    tally_add(graph, GAIN_POLL);
    node_remove(view->poll);
    node_insert(again, NULL, view->poll);
    b.block = again;
    build_goto(&b, outer);
    EACH_PHI (phi, header) {
        Node *carried = node_new_phi(graph, outer, phi->type);
        carried->inputs[0] = phi->inputs[0];
        carried->inputs[1] = phi;
        carried->stamp = phi->stamp;
        phi->inputs[0] = carried;
    }
    b = builder_before(graph, outer->last);
    set_limit(graph, counter, build_strip_limit(&b, counter, counter->phi->inputs[0], length));
}
