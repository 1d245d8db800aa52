/* runtime/object/exception.h: throwing from C. */
#pragma once
#include "runtime/model/known.h"
#include "runtime/thread/thread.h"

/* Makes an exception pending, in place of any that was; if it cannot be made, what that threw is pending.
 * The message is modified UTF-8. */
void exception_throw(Thread *thread, KnownClass class, const char *format, ...) PRINTF_LIKE(3, 4);
void exception_throw_plain(Thread *thread, KnownClass class);
/* The same, with the pending exception as the cause. `format` may be NULL. */
void exception_throw_wrapping(Thread *thread, KnownClass class, const char *format, ...) PRINTF_LIKE(3, 4);

/* These two work with no room left on the heap, or on the stack. */
void exception_throw_out_of_memory(Thread *thread, const char *message);
void exception_throw_stack_overflow(Thread *thread);

/* Sets aside the errors that those two fall back on. Start-up calls it once System.initPhase1 has run. */
bool exception_start(Thread *thread);
/* A global handle of an error for a full heap, whose constructor has not run. */
Handle exception_new_spare_out_of_memory(Thread *thread);

bool exception_is(const Thread *thread, KnownClass class);

/* Returns the pending exception, if any, and clears it. */
static inline Object *exception_take(Thread *thread)
{
    Object *exception = thread->exception;
    thread->exception = NULL;
    return exception;
}
