/* runtime/frame/thaw.h: putting frozen frames back on the stacks. */
#pragma once
#include "runtime/frame/chunk.h"

/* Runs the frozen frames of the innermost mounted continuation until the oldest returns or throws. `result`,
 * or the pending exception, is what the newest frame's callee ended with.
 *
 * Only one chunk is on the stacks at a time, as an activation of its own, and the next is thawed when that
 * returns. So a switch takes no longer for a deep stack than for a shallow one. */
Slot thaw_all(Thread *thread, Slot result);

/* For the stubs and the interpreter: these put a chunk's frames at `to`, and reach no safepoint. The first
 * returns the link of the newest frame's callee, and makes the oldest frame return to the stub whose link is
 * `stub`. The second returns the newest frame. */
FrameLink *thaw_compiled(Thread *thread, const Object *chunk, Slot *to, FrameLink *stub);
InterpretedFrame *thaw_interpreted(const Thread *thread, const Object *chunk, InterpretedFrame *to);
