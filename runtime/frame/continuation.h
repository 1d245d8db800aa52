/* runtime/frame/continuation.h: running a jdk.internal.vm.Continuation, and stopping it. See
 * docs/virtual-threads.md.
 *
 * A mounted continuation's frames lie on its carrier's stacks, above a ContinuationActivation, and use the
 * carrier's Thread. Freezing copies the Java frames to the heap (chunk.h) and jumps back to that activation.
 * The C frames in between are dropped: those that join two activations only pass a result on, and any other
 * pins the continuation.
 */
#pragma once
#include "runtime/thread/hooks.h"

/* Why a continuation cannot be frozen, numbered as Continuation.pinnedReason has it. */
typedef enum Pinning : int32_t {
    NOT_PINNED = 0,
    PINNED_BY_COUNT = 2,
    PINNED_BY_NATIVE_FRAME = 3,
    PINNED_BY_MONITOR = 4,
} Pinning;

/* Starts the continuation, or goes on with it if it has frozen frames. Returns when it ends or is frozen
 * again. If the stack has no room for its frames it stays as it was, and StackOverflowError is thrown. */
void continuation_enter(Thread *thread, Handle continuation, bool is_virtual_thread);

/* For a builtin: freezes the innermost continuation, and does not return. When the continuation goes on, the
 * builtin's method returns zero. Otherwise it says why not, or throws OutOfMemoryError or StackOverflowError.
 */
Pinning continuation_yield(Thread *thread);

/* The same two for the stubs through which compiled code calls them. If the second has frozen the
 * continuation, it returns NOT_PINNED, and its caller must go on to stub_leave_continuation. */
void continuation_enter_from_compiled(Thread *thread, Method *method, Slot *arguments);
Pinning continuation_yield_from_compiled(Thread *thread);

/* hooks.preempt. */
void continuation_preempt(Thread *thread, Preemption *preemption);

/* What pins any mounted continuation, from the innermost out to the first of `scope`. Never reaches a
 * safepoint. */
Pinning continuation_pinning(const Thread *thread, const Object *scope);

/* Whether the thread is running a Continuation. */
bool continuation_is_mounted(const Thread *thread);

/* Whether the frames of `virtual_thread` are on the stacks of `carrier`, which is the caller or is stopped.
 * They are not yet when it has just become the carrier's current thread. */
bool continuation_is_carried_by(const Object *virtual_thread, const Thread *carrier);

/* The thread for which that holds, or NULL. The caller owns a safepoint. */
Thread *continuation_carrier(const Object *virtual_thread);

/* Under -XX:StressContinuationInterval, each call of Java from C runs as a continuation that has no object,
 * so that every thread's frames can be frozen. This is hooks.interpreter.run in such a one. */
Slot continuation_stress_call(Thread *thread, Method *method, const Slot *arguments);

/* For a poll between two bytecodes, once it has been answered. Under that flag, it may freeze the frames and
 * thaw them at once. It then does not return, and the frame goes on after its poll. Never throws. */
void continuation_stress_point(Thread *thread);
