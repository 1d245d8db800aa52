/* runtime/frame/deoptimize.h: turning a compiled frame into the interpreted ones that it stands for.
 *
 * First the objects that escape analysis removed are allocated (rematerialize.h). That may collect, so the
 * compiled frame stays on the stack meanwhile. Then its values are copied out to ResumedFrames, which are no
 * roots: from there to the interpreter's first instruction there is no safepoint. If the heap has no room for
 * the objects, the frame is popped with an OutOfMemoryError, whatever handlers it has.
 */
#pragma once
#include "runtime/frame/compiled.h"

/* For the frame that called STUB_DEOPTIMIZE, and for a diverted one whose callee has returned. */
Transfer deoptimize_at_guard(Thread *thread, FrameLink *stub);
Transfer deoptimize_at_return(Thread *thread, FrameLink *stub);

/* For a frame whose own code cannot take the pending exception. False if it must be popped instead, with the
 * exception that is then pending. */
bool deoptimize_for_exception(Thread *thread, const CompiledFrame *frame, Transfer *transfer);
