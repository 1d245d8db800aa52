/* Entering and leaving monitors, as runtime/sync/lock.h does. The biased and the lightweight cases are
 * inline, and the other fast ones are a plain call of C.
 *
 * No path needs a fence. A compare-and-swap or a call is one already; and a lock that is biased or entered
 * again passes to another thread only by way of one of those, or of a safepoint, which is a call too. */
#include "base/flags.h"
#include "jit/lower/expand.h"
#include "runtime/sync/lock.h"

enum { LOCKS_TOP = offsetof(Thread, locks.top), ENTRY_SIZE = sizeof(Object *) };

static Access mark_access(void)
{
    Access access = runtime_access(MEMORY_I32, offsetof(Object, mark));
    access.order = ORDER_OPAQUE;
    return access;
}

static Node *has_state(Builder *b, Node *mark, uint32_t state)
{
    return build_with(b, IR_EQUAL, build_with(b, IR_AND, mark, MARK_LOCK_MASK), state);
}

/* Whether the mark went from `mark` to the state that is `step` from it. */
static Node *step_mark(Builder *b, Node *object, Node *mark, int step)
{
    Node *old = build_node(b, IR_COMPARE_EXCHANGE, IR_I32,
                           NODES(object, NULL, build_with(b, IR_ADD, mark, step), mark));
    old->access = runtime_access(MEMORY_I32, offsetof(Object, mark));
    old->access.order = ORDER_SEQUENTIAL;
    return build_binary(b, IR_EQUAL, old, mark);
}

static Access entry_access(int index)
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
    return build_load(b, NULL, NULL, immutable_access(MEMORY_I64, offsetof(Thread, self)));
}

static int32_t try_take(Thread *thread, Object *object, uint32_t mark)
{
    return lock_try_take(thread, object, mark);
}

Node *expand_lock(Builder *b, Node *node)
{
    Node *object = node->inputs[0];
    Join taken = {0}, failed = {0}, done = {0};
    Node *top = load_thread(b, MEMORY_I64, LOCKS_TOP);
    Node *limit = load_thread(b, MEMORY_I64, offsetof(Thread, locks.limit));
    join_if(b, &failed, build_binary(b, IR_EQUAL, top, limit), RARELY, NULL);

    Node *mark = build_load(b, object, NULL, mark_access());
    if (flags.UseBiasedLocking) {
        Node *bias = build_with(b, IR_AND, mark, (int32_t)~MARK_COLLECTOR_MASK);
        Node *mine = load_thread(b, MEMORY_I32, offsetof(Thread, bias_mark));
        join_if(b, &taken, build_binary(b, IR_EQUAL, bias, mine), 0.95F, NULL);
    }
    Block *otherwise = build_branch(b, has_state(b, mark, LOCK_UNLOCKED), 0.9F);
    join_if(b, &taken, step_mark(b, object, mark, LOCK_LIGHTWEIGHT - LOCK_UNLOCKED), 0.999F, NULL);
    join_add(b, &failed, NULL);
    b->block = otherwise;
    Node *took = call_c(b, IR_I32, try_take, NODES(self(b), object, mark));
    join_if(b, &failed, build_with(b, IR_EQUAL, took, 0), 0.01F, NULL);
    join_add(b, &taken, NULL);

    join_finish(b, &taken);
    build_store(b, top, NULL, entry_access(0), object);
    store_thread(b, MEMORY_I64, LOCKS_TOP, build_with(b, IR_ADD, top, ENTRY_SIZE));
    join_add(b, &done, NULL);

    join_finish(b, &failed);
    call_runtime(b, node, IR_VOID, lock_enter_slowly, NODES(object));
    join_add(b, &done, NULL);
    return join_finish(b, &done);
}

/* The object comes from the lock stack, so that the frame need not keep it. */
Node *expand_unlock(Builder *b, Node *)
{
    Join released = {0}, failed = {0}, done = {0};
    Node *top = load_thread(b, MEMORY_I64, LOCKS_TOP);
    Node *object = build_load(b, top, NULL, entry_access(-1));
    Node *mark = build_load(b, object, NULL, mark_access());
    if (flags.UseBiasedLocking)
        join_if(b, &released, has_state(b, mark, LOCK_BIASED), 0.95F, NULL);
    join_if(b, &failed, build_not(b, has_state(b, mark, LOCK_LIGHTWEIGHT)), 0.05F, NULL);
    Node *below = build_load(b, top, NULL, entry_access(-2));
    join_if(b, &released, build_binary(b, IR_EQUAL, below, object), 0.1F, NULL);
    join_if(b, &released, step_mark(b, object, mark, -(int)(LOCK_LIGHTWEIGHT - LOCK_UNLOCKED)), 0.999F, NULL);
    join_add(b, &failed, NULL);

    join_finish(b, &released);
    store_thread(b, MEMORY_I64, LOCKS_TOP, build_with(b, IR_SUBTRACT, top, ENTRY_SIZE));
    join_add(b, &done, NULL);

    join_finish(b, &failed);
    call_c(b, IR_VOID, lock_exit_newest, NODES(self(b)));
    join_add(b, &done, NULL);
    return join_finish(b, &done);
}
