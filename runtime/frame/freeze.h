/* runtime/frame/freeze.h: copying a continuation's frames from the stacks into chunks. */
#pragma once
#include "runtime/frame/chunk.h"

/* Copies all frames of the innermost mounted continuation, which must not be pinned, and returns the newest
 * chunk. The chain goes on into the chunks that the continuation has not thawed yet. The stacks are left as
 * they are.
 *
 * A native method that is running counts as about to return, and is not copied. If `suspension` is not NULL
 * it becomes the newest chunk, with `locks` as its array.
 *
 * Never throws: it returns NULL if the heap is full. */
Object *freeze_frames(Thread *thread, const Suspension *suspension, Handle locks);

/* The native method that is the thread's newest frame and has begun to run, or NULL. */
Method *freeze_running_native(const Thread *thread);
