/* runtime/frame/adapter.h: calls between the interpreter and compiled code. */
#pragma once
#include "runtime/code/code.h"
#include "runtime/frame/activation.h"

/* Makes the stubs. It needs only the flags, and comes before the first Method is made. */
void adapter_start(void);

/* Calls Method.entry. `arguments` are laid out as locals, and are read before any safepoint, so they need not
 * be roots; the ADAPTER_OVERREAD slots from there on are readable. A small result is widened to `i`. */
Slot adapter_call(Thread *thread, Method *method, const Slot *arguments);

enum { ADAPTER_OVERREAD = 11 };

/* Runs the rest of a method in OSR code, with `values` as code/convention.h has them. The caller has unlinked
 * the method's interpreted frame, leaving its `lock_count` entries on the lock stack.
 *
 * Returns NULL, with the method's result or its exception, once it has ended and released its locks. If the
 * code is deoptimized instead, returns its frames. The caller builds them where the unlinked one was, just as
 * hooks.interpreter.resume would, so that a loop which changes tier many times piles up no C frames.
 */
const ResumedFrames *adapter_call_osr(Thread *thread, const Code *code, const Slot *values,
                                      uint32_t lock_count, Slot *result);

/* How many slots of the native stack a call of compiled code passes arguments in. Never reaches a safepoint.
 */
uint32_t adapter_stack_argument_count(Method *method);

/* For the stubs. The first runs a method that compiled code called; `image` is the argument registers and
 * stack arguments as one array (see the machine's stubs.h). The second runs the frames of a deoptimization,
 * once the compiled frame is gone. */
Slot adapter_interpret(Thread *thread, Method *method, Slot *image);
Slot adapter_resume(Thread *thread);
