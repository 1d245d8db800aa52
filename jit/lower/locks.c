/* Entering and leaving monitors, as runtime/sync/lock.h does. The biased and the lightweight cases are
 * inline. So is an inflated lock that is free, in optimised code for a class that has had one. The other fast
 * cases are a plain call of C.
 *
 * expand_locate_lock_entries gives a node a second input, the bytes of the lock stack that were in use on
 * entry to the code, and may give an UNLOCK its LOCK as a third.
 *
 * No path needs a fence. A compare-and-swap or a call is one already; and a lock that is biased or entered
 * again passes to another thread only by way of one of those, or of a safepoint, which is a call too. */
#include "base/flags.h"
#include "jit/ir/compilation.h"
#include "jit/ir/stamp.h"
#include "jit/ir/tally.h"
#include "jit/ir/transcript.h"
#include "jit/lower/expand.h"
#include "runtime/sync/lock.h"

enum {
    LOCKS_TOP = offsetof(Thread, locks.top),
    LOCKS_ORIGIN = offsetof(Thread, locks.origin),
    ENTRY_SIZE = sizeof(Object *)
};

static IrAccess mark_access(void)
{
    IrAccess access = runtime_access(MEMORY_I32, offsetof(Object, mark));
    access.order = ORDER_OPAQUE;
    return access;
}

static Node *has_state(Builder *b, Node *mark, uint32_t state)
{
    return build_with(b, IR_EQUAL, build_with(b, IR_AND, mark, MARK_LOCK_MASK), state);
}

/* A compare-and-swap, and whether it succeeded. */
static Node *swap_word(Builder *b, Node *base, size_t offset, Node *expected, Node *value)
{
    Node *old = build_node(b, IR_COMPARE_EXCHANGE, IR_I32, NODES(base, NULL, value, expected));
    old->access = runtime_access(MEMORY_I32, offset);
    old->access.order = ORDER_SEQUENTIAL;
    return build_binary(b, IR_EQUAL, old, expected);
}

/* Whether the mark went from `mark` to the state that is `step` from it. */
static Node *step_mark(Builder *b, Node *object, Node *mark, int step)
{
    return swap_word(b, object, offsetof(Object, mark), mark, build_with(b, IR_ADD, mark, step));
}

static bool may_be_inflated(const Builder *b, const Node *lock_entry)
{
    const Class *class = lock_entry->inputs[0]->stamp.class;
    return b->graph->compilation->tier >= TIER_OPTIMISED &&
           (!class || class_is_interface(class) ||
            transcript_flag(b->graph->compilation, ASK_INFLATION, class->has_inflated));
}

/* Of an inflated lock. Leaves for `missed` unless it is in the thread's cache. */
static Node *cached_monitor(Builder *b, Node *object, Join *missed)
{
    Node *cached = expand_load_thread(b, MEMORY_I64, offsetof(Thread, cached_object));
    Node *address = build_node(b, IR_ADDRESS_OF, IR_I64, NODES(object));
    join_if(b, missed, build_not(b, build_binary(b, IR_EQUAL, cached, address)), 0.1F, NULL);
    return expand_load_thread(b, MEMORY_I64, offsetof(Thread, cached_monitor));
}

static Node *monitor_owner(Builder *b)
{
    return expand_load_thread(b, MEMORY_I32, offsetof(Thread, monitor_owner));
}

/* These two go on only where they have changed nothing. */

static void take_monitor(Builder *b, Node *object, Node *mark, Join *taken)
{
    tally_add(b->graph, GAIN_INLINE_MONITOR);
    Join missed = {0};
    join_if(b, &missed, build_not(b, has_state(b, mark, LOCK_INFLATED)), 0.5F, NULL);
    Node *monitor = cached_monitor(b, object, &missed);
    IrAccess word = runtime_access(MEMORY_I32, offsetof(Monitor, word));
    word.order = ORDER_OPAQUE;
    /* A swap that failed would still take the cache line from the owner. */
    join_if(b, &missed, build_not(b, build_with(b, IR_EQUAL, build_load(b, monitor, NULL, word), 0)), 0.05F,
            NULL);
    join_if(b, taken, swap_word(b, monitor, offsetof(Monitor, word), build_int(b, 0), monitor_owner(b)),
            0.99F, NULL);
    join_add(b, &missed, NULL);
    join_finish(b, &missed);
}

/* The swap fails if the owner is still anonymous, or if a flag says that a thread is to be woken. */
static void release_monitor(Builder *b, Node *object, Join *released)
{
    Join missed = {0};
    Node *monitor = cached_monitor(b, object, &missed);
    Node *recursions =
        build_load(b, monitor, NULL, runtime_access(MEMORY_I32, offsetof(Monitor, recursions)));
    join_if(b, &missed, build_not(b, build_with(b, IR_EQUAL, recursions, 0)), 0.05F, NULL);
    join_if(b, released, swap_word(b, monitor, offsetof(Monitor, word), monitor_owner(b), build_int(b, 0)),
            0.99F, NULL);
    join_add(b, &missed, NULL);
    join_finish(b, &missed);
}

static IrAccess entry_access(int index)
{
    return runtime_access(MEMORY_ROOT, (size_t)((ptrdiff_t)index * ENTRY_SIZE));
}

static Node *call_c(Builder *b, IrType type, const void *function, uint32_t count, Node *const *arguments)
{
    Node *call = build_native_call(b, IR_CALL_C, type, function, count, arguments);
    call->call.writes = ALIAS_ANY;
    return call;
}

static Node *self(Builder *b)
{
    return expand_load_thread(b, MEMORY_I64, offsetof(Thread, self));
}

static int32_t try_take(Thread *thread, Object *object, uint32_t mark)
{
    return lock_try_take(thread, object, mark);
}

static void enter_slowly(Thread *thread, Object *object)
{
    lock_enter_slowly(thread, object, MAY_UNMOUNT);
}

/* Lists the LOCKs and UNLOCKs, and gives each its depth. Returns false if paths that meet disagree. */
static bool count_entries(Graph *graph, NodeList *lock_nodes)
{
    enum { UNSEEN = 0, AT_ENTRY = 1 << 30 };
    int32_t *depths = ARENA_ARRAY(graph->arena, int32_t, graph->block_count);
    BlockList waiting = {0};
    ARENA_PUSH(graph->arena, waiting, graph->entry);
    depths[graph->entry->id] = AT_ENTRY;
    while (waiting.count) {
        Block *block = VECTOR_POP(waiting);
        int32_t depth = depths[block->id];
        EACH_NODE (node, block) {
            if (node->op == IR_LOCK || node->op == IR_UNLOCK) {
                ARENA_PUSH(graph->arena, *lock_nodes, node);
                node->lock_entry.depth = depth - AT_ENTRY;
                depth += node->op == IR_LOCK ? 1 : -1;
            }
        }
        VECTOR_EACH (next, block->successors) {
            if (depths[(*next)->id] == UNSEEN)
                ARENA_PUSH(graph->arena, waiting, *next);
            else if (depths[(*next)->id] != depth)
                return false;
            depths[(*next)->id] = depth;
        }
    }
    return true;
}

/* A bias is revoked only at a safepoint. So if none lies between a LOCK and its UNLOCK, the UNLOCK reuses the
 * LOCK's answer to whether the object was biased. If no frame state or C call lies between them either,
 * nothing can look at the lock stack meanwhile, and a biased lock pushes no lock entry at all. */
static void pair_with_unlock(Graph *graph, Node *lock)
{
    bool is_seen = false;
    Node *node = lock->next;
    for (; node && node->op != IR_UNLOCK && !node_is(node, IS_SAFEPOINT); node = node->next)
        is_seen |= node->state || node->op == IR_CALL_C;
    if (!node || node->op != IR_UNLOCK)
        return;
    lock->type = IR_I32;
    lock->stamp = stamp_of_basic(TYPE_BOOLEAN);
    lock->lock_entry.is_unseen = node->lock_entry.is_unseen = !is_seen;
    node_add_input(graph, node, lock);
}

void expand_locate_lock_entries(Graph *graph)
{
    NodeList lock_nodes = {0};
    if (!count_entries(graph, &lock_nodes) || lock_nodes.count == 0)
        return;
    Builder b = builder_before(graph, graph->entry_anchor);
    Node *used = build_binary(&b, IR_SUBTRACT, expand_load_thread(&b, MEMORY_I64, LOCKS_TOP),
                              expand_load_thread(&b, MEMORY_I64, LOCKS_ORIGIN));
    VECTOR_EACH (lock_entry, lock_nodes)
        node_add_input(graph, *lock_entry, used);
    VECTOR_EACH (lock_entry, lock_nodes)
        if ((*lock_entry)->op == IR_LOCK && flags.UseBiasedLocking)
            pair_with_unlock(graph, *lock_entry);
}

/* The top of the lock stack before this LOCK or UNLOCK. The stack moves when it grows, and a frame may go on
 * in another thread, so the code keeps an offset from its origin and not an address. */
static Node *top_before(Builder *b, const Node *lock_entry)
{
    if (lock_entry->input_count == 1)
        return expand_load_thread(b, MEMORY_I64, LOCKS_TOP);
    Node *at_entry =
        build_binary(b, IR_ADD, expand_load_thread(b, MEMORY_I64, LOCKS_ORIGIN), lock_entry->inputs[1]);
    return build_with(b, IR_ADD, at_entry, (int64_t)lock_entry->lock_entry.depth * ENTRY_SIZE);
}

static void push_entry(Builder *b, Node *top, Node *object, Join *done, bool is_biased)
{
    build_store(b, top, NULL, entry_access(0), object);
    expand_store_thread(b, MEMORY_I64, LOCKS_TOP, build_with(b, IR_ADD, top, ENTRY_SIZE));
    join_add(b, done, build_int(b, is_biased));
}

static Node *find_room(Builder *b, const Node *lock, Join *failed)
{
    Node *top = top_before(b, lock);
    Node *limit = expand_load_thread(b, MEMORY_I64, offsetof(Thread, locks.limit));
    join_if(b, failed, build_binary(b, IR_EQUAL, top, limit), RARELY, NULL);
    return top;
}

/* Its value says whether the inline test found the object biased to this thread. */
Node *expand_lock(Builder *b, Node *node)
{
    Node *object = node->inputs[0];
    Join taken = {0}, failed = {0}, done = {0};
    Node *top = node->lock_entry.is_unseen ? NULL : find_room(b, node, &failed);
    Node *mark = build_load(b, object, NULL, mark_access());
    if (flags.UseBiasedLocking) {
        Node *bias = build_with(b, IR_AND, mark, (int32_t)~MARK_COLLECTOR_MASK);
        Node *mine = expand_load_thread(b, MEMORY_I32, offsetof(Thread, bias_mark));
        Block *unbiased = build_branch(b, build_binary(b, IR_EQUAL, bias, mine), 0.95F);
        if (top)
            push_entry(b, top, object, &done, true);
        else
            join_add(b, &done, build_int(b, true));
        b->block = unbiased;
    }
    top = top ? top : find_room(b, node, &failed);
    Block *otherwise = build_branch(b, has_state(b, mark, LOCK_UNLOCKED), 0.9F);
    join_if(b, &taken, step_mark(b, object, mark, LOCK_LIGHTWEIGHT - LOCK_UNLOCKED), 0.999F, NULL);
    join_add(b, &failed, NULL);
    b->block = otherwise;
    if (may_be_inflated(b, node))
        take_monitor(b, object, mark, &taken);
    Node *took = call_c(b, IR_I32, try_take, NODES(self(b), object, mark));
    join_if(b, &failed, build_with(b, IR_EQUAL, took, 0), 0.01F, NULL);
    join_add(b, &taken, NULL);

    join_finish(b, &taken);
    push_entry(b, top, object, &done, false);

    join_finish(b, &failed);
    expand_call_runtime(b, node, IR_VOID, enter_slowly, NODES(object));
    join_add(b, &done, build_int(b, false));
    return join_finish(b, &done);
}

/* The object comes from the lock stack, so that the frame need not keep it. */
Node *expand_unlock(Builder *b, Node *node)
{
    Join released = {0}, failed = {0}, done = {0};
    bool is_paired = node->input_count > 2;
    if (node->lock_entry.is_unseen)
        join_if(b, &done, node->inputs[2], 0.95F, NULL);
    Node *top = top_before(b, node);
    if (is_paired && !node->lock_entry.is_unseen)
        join_if(b, &released, node->inputs[2], 0.95F, NULL);
    Node *object = build_load(b, top, NULL, entry_access(-1));
    Node *mark = build_load(b, object, NULL, mark_access());
    if (flags.UseBiasedLocking)
        join_if(b, &released, has_state(b, mark, LOCK_BIASED), is_paired ? 0.1F : 0.95F, NULL);
    Block *inflated = build_branch(b, has_state(b, mark, LOCK_LIGHTWEIGHT), 0.9F);
    for (int distance = 1; distance <= LOCK_REACH; distance++) {
        Node *below = build_load(b, top, NULL, entry_access(-1 - distance));
        join_if(b, &released, build_binary(b, IR_EQUAL, below, object), 0.1F, NULL);
    }
    join_if(b, &released, step_mark(b, object, mark, -(int)(LOCK_LIGHTWEIGHT - LOCK_UNLOCKED)), 0.999F, NULL);
    join_add(b, &failed, NULL);
    b->block = inflated;
    if (may_be_inflated(b, node))
        release_monitor(b, object, &released);
    join_add(b, &failed, NULL);

    join_finish(b, &released);
    expand_store_thread(b, MEMORY_I64, LOCKS_TOP, build_with(b, IR_SUBTRACT, top, ENTRY_SIZE));
    join_add(b, &done, NULL);

    join_finish(b, &failed);
    call_c(b, IR_VOID, lock_exit_newest, NODES(self(b)));
    join_add(b, &done, NULL);
    return join_finish(b, &done);
}
