/* Entering and leaving monitors. */
#include "jit/lower/expand.h"
#include "runtime/sync/lock.h"

Node *expand_lock(Builder *b, Node *node)
{
    call_runtime(b, node, IR_VOID, lock_enter, NODES(node->inputs[0]));
    return NULL;
}

Node *expand_unlock(Builder *b, Node *)
{
    build_native_call(b, IR_CALL_LEAF, IR_VOID, lock_exit_newest, 0, NULL);
    return NULL;
}
