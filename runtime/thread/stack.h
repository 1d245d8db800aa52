/* runtime/thread/stack.h: a thread's stacks, and the reserves beyond their limits.
 *
 *   native        stack_low [ reserve | stack_limit      <- Java's frames ] stack_high
 *   interpreter   interpreter_base [ frames ->  interpreter_limit | reserve ]
 *
 * The reserves serve the runtime's C, native methods, deoptimization and the making of a StackOverflowError.
 */
#pragma once
#include "runtime/thread/thread.h"

enum : size_t {
    NATIVE_STACK_RESERVE = 160 * KB,
    INTERPRETER_STACK_RESERVE = 3 * MB, /* address space only, until a deoptimization needs it */
};

/* Moves both limits a little way into the reserves, and back. Loans do not nest: the first returns false, and
 * changes nothing, if there is one already. Neither reaches a safepoint. */
bool stack_borrow_reserve(Thread *thread);
void stack_repay_reserve(Thread *thread);

typedef struct NativeStack {
    char *low;
    size_t size;
} NativeStack;

/* That of the calling pthread. */
NativeStack stack_find_native(void);

/* For the registry. Maps the interpreter's stack and the handles, for `size` bytes of Java's frames. */
bool stack_map(Thread *thread, size_t size);
void stack_unmap(Thread *thread);
/* Finds the bounds of the calling pthread's stack, and sets the limit. */
void stack_measure(Thread *thread);
