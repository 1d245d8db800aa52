/* runtime/frame/unwind.h: taking an exception through compiled frames. */
#pragma once
#include "runtime/frame/compiled.h"

/* Pops the frames above `stub` that have no use for the pending exception, and says where to go on: at a
 * landing pad, in the interpreter, or in the C that began the activation. */
Transfer unwind_compiled(Thread *thread, FrameLink *stub);

/* Releases a frame's locks and forgets its diversion, as it is popped. Never reaches a safepoint. */
void unwind_frame(Thread *thread, const CompiledFrame *frame);
