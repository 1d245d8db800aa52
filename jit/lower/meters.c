/* The polls of metered code, which count its work for the tier policy. */
#include "base/flags.h"
#include "jit/ir/cfg.h"
#include "jit/ir/compilation.h"
#include "jit/ir/frame_state.h"
#include "jit/lower/expand.h"
#include "runtime/thread/thread.h"

/* In nodes: what a call or an allocation counts as, the most that one meter charges, and the work below which
 * a tier 1 method gets no meter. Chosen, not measured. */
enum { CALL_COST = 12, MOST_COST = 1 << 14, TRIVIAL_COST = 30 };

/* LLVM saves about half the time of a counted loop of this many trips, and an eighth of that of the scanning
 * loops of Jackson's and Sunflow's, which are not counted. */
#define LONG_LOOP_TRIPS 12.0F
#define UNCOUNTED_PROMISE 0.25F

typedef struct BlockWork {
    float all;
    bool has_calls;
} BlockWork;

static bool is_costly(const Node *node)
{
    return node->op != IR_POLL &&
           (node_is(node, IS_SAFEPOINT) || node->op == IR_CALL_C || node->op == IR_COPY);
}

/* By the block that opens each loop, or the method: what runs there but not in a loop within. */
static BlockWork *add_up_work(Graph *graph)
{
    BlockWork *work = ARENA_ARRAY(graph->arena, BlockWork, graph->block_count);
    EACH_BLOCK (block, graph) {
        BlockWork *own = &work[(block->loop ? block->loop->header : graph->entry)->id];
        EACH_NODE (node, block) {
            own->all += block->frequency * (is_costly(node) ? CALL_COST : 1.0F);
            own->has_calls |= node->op == IR_CALL || node->op == IR_NEW;
        }
    }
    return work;
}

static const Block *head_around(const Graph *graph, const Loop *loop)
{
    return loop->parent ? loop->parent->header : graph->entry;
}

/* How much of what LLVM gives a long counted loop it can give this one, from 0 to 1. Unrolling and vectors
 * need trips to work on, and a loop that still has its poll is not counted, and gets neither. */
static float promise_of(const Loop *loop)
{
    float entries = 0;
    VECTOR_EACH (from, loop->header->predecessors)
        entries += loop_contains(loop, *from) ? 0 : (*from)->frequency;
    float trips = __builtin_fminf(loop->header->frequency / entries, LONG_LOOP_TRIPS);
    return trips / LONG_LOOP_TRIPS * (cfg_loop_poll(loop) ? UNCOUNTED_PROMISE : 1);
}

void expand_weigh_loops(Graph *graph)
{
    const BlockWork *work = add_up_work(graph);
    float tight = 0, all = work[graph->entry->id].all;
    VECTOR_EACH (loop, graph->loops) {
        const BlockWork *own = &work[(*loop)->header->id];
        all += own->all;
        tight += own->has_calls ? 0 : own->all * promise_of(*loop);
    }
    graph->compilation->tight_loop_share = all > 0 ? tight / all : 0;
}

/* A loop that has no poll is paid for by the one around it. */
static void charge_loops(Graph *graph, BlockWork *work)
{
    VECTOR_EACH (loop, graph->loops)
        if (!cfg_loop_poll(*loop))
            work[head_around(graph, *loop)->id].all += work[(*loop)->header->id].all;
}

/* On-stack replacement enters only at loops of the method being compiled. For a poll in an inlined loop, this
 * finds that of the nearest such loop around it, if there is one. */
static const Node *poll_for_replacement(const Node *poll)
{
    for (const Loop *loop = poll->block->loop; loop && poll->index == NOT_OSR; loop = loop->parent) {
        const Node *outer = cfg_loop_poll(loop);
        if (outer && !outer->state->caller)
            return outer;
    }
    return poll;
}

void expand_price_meters(Graph *graph)
{
    BlockWork *work = add_up_work(graph);
    charge_loops(graph, work);
    /* No tier could do better with so little. */
    const BlockWork *whole = &work[graph->entry->id];
    bool is_trivial = flags.BackgroundCompilation && graph->compilation->tier == TIER_QUICK &&
                      !graph->loops.count && !graph->is_irreducible && !whole->has_calls &&
                      whole->all < TRIVIAL_COST;
    EACH_BLOCK (block, graph) {
        const Block *head = block->loop ? block->loop->header : graph->entry;
        float cost = __builtin_fminf(__builtin_fmaxf(work[head->id].all / head->frequency, 1), MOST_COST);
        EACH_NODE (node, block) {
            if (node->op != IR_POLL)
                continue;
            const Node *replaced = poll_for_replacement(node);
            node_add_input(graph, node, builder_new_constant(graph, IR_I32, (int64_t)cost));
            node_add_input(graph, node, builder_new_constant(graph, IR_I32, replaced->state->lock_count));
            node->index = replaced->index;
            if (is_trivial)
                node_remove(node);
        }
    }
}

/* Whether a frame may deoptimize at this meter in order to reach better code. That needs one of the method's
 * own loops. But profiling code is too slow to stay in, so it may leave any inlined loop: the callee then has
 * an interpreted frame, and climbs the tiers by on-stack replacement of its own. */
static bool can_leave_at(const Graph *graph, const Node *poll)
{
    return poll->index != NOT_OSR || (graph->compilation->tier == TIER_PROFILING && poll->state->caller);
}

static void count_run(Builder *b, const Node *poll, RunCounts *counts)
{
    Node *base = build_pointer(b, counts);
    IrAccess calls = runtime_access(MEMORY_I32, offsetof(RunCounts, calls)),
             count =
                 poll->index == NOT_OSR ? calls : runtime_access(MEMORY_I32, offsetof(RunCounts, back_edges));
    Node *is_young = build_with(b, IR_BELOW, build_load(b, base, NULL, calls), (int32_t)counts->enough_calls);
    Join done = {0};
    join_if(b, &done, build_not(b, is_young), 0.9F, NULL);
    build_store(b, base, NULL, count, build_with(b, IR_ADD, build_load(b, base, NULL, count), 1));
    join_add(b, &done, NULL);
    join_finish(b, &done);
}

/* A meter is its loop's safepoint poll too: a request for a safepoint empties the thread's budget, and the
 * policy's function then polls. */
Node *expand_meter(Builder *b, Node *poll)
{
    if (b->graph->compilation->youth)
        count_run(b, poll, b->graph->compilation->youth);
    size_t offset = offsetof(Thread, meter_budget);
    Node *budget = build_with(b, IR_ADD, expand_load_thread(b, MEMORY_I32, offset), -poll->inputs[0]->bits);
    expand_store_thread(b, MEMORY_I32, offset, budget);

    Join done = {0};
    join_if(b, &done, build_not(b, build_with(b, IR_LESS, budget, 0)), 1 - RARELY, NULL);
    Node *leaves = expand_call_runtime(b, poll, IR_I32, b->graph->compilation->meter,
                                       NODES(build_int(b, (int32_t)poll->index), poll->inputs[1]));
    if (can_leave_at(b->graph, poll)) {
        Node *guard = build_node(b, IR_GUARD, IR_VOID, NODES(leaves));
        guard->state = poll->state;
        guard->exit = (Exit){.failure = FAILURE_UNREACHED, .negated = true, .is_expected = true};
    }
    join_add(b, &done, NULL);
    return join_finish(b, &done);
}
