/* runtime/frame/thaw.h: putting frozen frames back on the stacks. */
#pragma once
#include "runtime/frame/chunk.h"
#include "runtime/frame/compiled.h"
#include "runtime/sync/lock.h"

/* For the stubs and the interpreter: these put a chunk's frames at `to`, and reach no safepoint. The first
 * returns the link of the newest frame's callee, and makes the oldest frame return to the stub whose link is
 * `stub`. The second returns the newest frame. */
FrameLink *thaw_compiled(Thread *thread, const Object *chunk, Slot *to, FrameLink *stub);
InterpretedFrame *thaw_interpreted(const Thread *thread, const Object *chunk, InterpretedFrame *to);

ALWAYS_INLINE Slot thaw_and_run_compiled(Thread *thread, const Object *chunk, Slot result)
{
    ChunkHeader header = *chunk_header(chunk);
    CompiledActivation activation;
    activation.lock_floor = lock_origin(thread) + header.start;
    activation.resumed = NULL;
    activation_push(thread, &activation.base, ACTIVATION_COMPILED);
    ResultRegisters registers =
        stub_run_thawed(chunk, chunk_word_count(chunk), result, header.kind == CHUNK_COMPILED_IN_STUB);
    thread->activation = activation.base.previous;
    /* The oldest frame was OSR code, and has been deoptimized. */
    if (UNLIKELY(activation.resumed))
        return stub_call_freezable(hooks.interpreter.resume, activation.resumed, (Slot){0});
    return header.returns_floating ? (Slot){.d = registers.floating} : (Slot){registers.integer};
}

/* Runs the frozen frames of the innermost mounted continuation, until the oldest returns or throws or the
 * continuation is unmounted. `result`, or the pending exception, is what the newest frame's callee ended
 * with. It need not be a root, since no safepoint lies between the end of one chunk's frames and the start of
 * the next one's.
 *
 * Only one chunk is on the stacks at a time, as an activation of its own, and the next is thawed when that
 * returns. So a switch takes no longer for a deep stack than for a shallow one.
 *
 * It is inline because the processor mispredicts each return that lies between a freeze and the carrier's
 * code. */
ALWAYS_INLINE Slot thaw_all(Thread *thread, ContinuationActivation *entry, Slot result)
{
    for (const Object *chunk; (chunk = entry->frozen);) {
        entry->frozen = chunk_parent(chunk);
        entry->frozen_words -= chunk_word_count(chunk);
        ChunkKind kind = chunk_header(chunk)->kind;
        if (LIKELY(kind == CHUNK_COMPILED || kind == CHUNK_COMPILED_IN_STUB))
            result = thaw_and_run_compiled(thread, chunk, result);
        else if (kind == CHUNK_INTERPRETED)
            result = stub_call_freezable(hooks.interpreter.thaw, chunk, result);
    }
    return result;
}
