/* runtime/model/handle.h: references that stay valid when the collector moves objects.
 *
 * A bare Object * is good only until the next safepoint. A Handle is a root's address, and so also a jobject.
 * {0} stands for null, as does a handle whose root is null.
 */
#pragma once
#include "runtime/model/types.h"

typedef struct Handle {
    Object **root;
} Handle;

#define NULL_HANDLE ((Handle){0})

static inline Object *handle_get(Handle handle)
{
    return handle.root ? *handle.root : NULL;
}

/* A thread's stack of local handles, in reserved address space, so that a root never moves. Few threads fill
 * its first segment. The second lies at a higher address, and is committed as it is used (thread/stack.h).
 *
 *   base [ first ] limit  ...  overflow [ second | overflow_committed  ] overflow_end
 */
typedef struct HandleStack {
    Object **top;
    Object **base;
    Object **limit;
    Object **overflow, **overflow_committed, **overflow_end;
} HandleStack;

/* Handles that outlive a scope. Any running thread may call. A weak one is cleared as a phantom reference is,
 * and what is read from it goes through barrier_keep_alive. Neither kind may be made to refer to another
 * object: young pauses skip the handles that they have found to be old. */
Handle handle_new_global(Object *object);
Handle handle_new_weak(Object *object);
void handle_free_global(Handle handle);
void handle_free_weak(Handle handle);
