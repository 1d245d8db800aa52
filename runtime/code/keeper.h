/* runtime/code/keeper.h: how frozen frames keep their code.
 *
 * A sweep sees only the stacks. So a frame in the heap refers to its code's keeper: an Object[] of the code's
 * objects and of its class, which a frame on a stack would keep alive. The code refers to its keeper weakly,
 * and is not freed before the keeper has died.
 */
#pragma once
#include "runtime/code/code.h"

/* NULL if the code has none now. The result goes through barrier_keep_alive before it is stored. */
static inline Object *keeper_peek(const Code *code)
{
    return __atomic_load_n(&code->keeper, __ATOMIC_ACQUIRE); /* pairs with keeper_ensure */
}

/* For code that has a frame on the caller's stack. Never throws: it returns NULL if the heap is full. */
Object *keeper_ensure(Thread *thread, Code *code);

/* For the collector's listing of weak roots. */
void keeper_visit_all(RootVisitor *visitor);
