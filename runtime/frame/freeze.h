/* runtime/frame/freeze.h: copying a continuation's frames from the stacks into chunks. */
#pragma once
#include "runtime/frame/chunk.h"

/* Both copy all frames of the innermost mounted continuation, which must not be pinned, and return the newest
 * chunk. The chain goes on into the chunks that have not been thawed yet. The stacks are left as they are. If
 * `suspension` is not NULL it becomes the newest chunk, with `locks` as its array. Neither throws: they
 * return NULL if the heap is full.
 *
 * A native method that is running counts as about to return, and is not copied. Compiled code that has called
 * the runtime with no activation in between is in a Java call for the first function, and in STUB_RUNTIME for
 * the second. */
Object *freeze_for_yield(Thread *thread, const Suspension *suspension, Handle locks);
Object *freeze_in_runtime(Thread *thread, const Suspension *suspension, Handle locks);

/* The native method that is the thread's newest frame and has begun to run, or NULL. */
Method *freeze_running_native(const Thread *thread);
