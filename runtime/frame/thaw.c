#include "runtime/frame/thaw.h"

#include "runtime/frame/compiled.h"
#include "runtime/sync/lock.h"

/* Code may have become invalid while no sweep could see its frames. And a frame that was calling the runtime
 * may have checked a memory scope before that call, which has been closed since. */
static inline bool must_deoptimize(const Code *code, bool is_in_stub)
{
    return atomic_load_explicit(&code->state, memory_order_relaxed) == CODE_INVALID ||
           (is_in_stub && code->has_scoped_access);
}

FrameLink *thaw_compiled(Thread *thread, const Object *chunk, Slot *to, FrameLink *stub)
{
    bool is_in_stub = chunk_header(chunk)->kind == CHUNK_COMPILED_IN_STUB;
    size_t first = is_in_stub ? stub_saved_word_count : 0;
    chunk_copy_out(chunk, to);
    FrameLink *newest = (FrameLink *)(to + first), *link = newest;
    for (const FrameLink *frozen = (const FrameLink *)(chunk_words(chunk) + first);; is_in_stub = false) {
        if (UNLIKELY(must_deoptimize(code_at(frozen->return_address), is_in_stub)))
            compiled_divert(thread, &(CompiledFrame){.callee = link});
        const FrameLink *next = chunk_next_link(frozen);
        link = link->caller = link + (next - frozen);
        if (chunk_is_last_link(frozen))
            break;
        frozen = next;
    }
    *link = (FrameLink){stub, (const uint8_t *)stub_thawed_return};
    ((CompiledActivation *)thread->activation)->exit = newest;
    return newest;
}

InterpretedFrame *thaw_interpreted(const Thread *thread, const Object *chunk, InterpretedFrame *to)
{
    chunk_copy_out(chunk, (Slot *)to);
    InterpretedFrame *newest = (InterpretedFrame *)((Slot *)to + chunk_header(chunk)->start);
    for (InterpretedFrame *frame = newest; frame; frame = frame->caller) {
        frame->caller = chunk_next_interpreted(frame);
        frame->lock_floor += lock_origin(thread);
    }
    return newest;
}

static inline Slot run_compiled(Thread *thread, const Object *chunk, Slot result)
{
    ChunkHeader header = *chunk_header(chunk);
    CompiledActivation activation = {.lock_floor = lock_origin(thread) + header.start};
    activation_push(thread, &activation.base, ACTIVATION_COMPILED);
    ResultRegisters registers =
        stub_run_thawed(chunk, chunk_word_count(chunk), result, header.kind == CHUNK_COMPILED_IN_STUB);
    activation_pop(thread, &activation.base);
    /* The oldest frame was OSR code, and has been deoptimized. */
    if (UNLIKELY(activation.resumed))
        return hooks.interpreter.resume(thread, activation.resumed);
    return header.returns_floating ? (Slot){.d = registers.floating} : (Slot){registers.integer};
}

/* No safepoint lies between the end of one chunk's frames and the start of the next one's, so `result` need
 * not be a root. */
Slot thaw_all(Thread *thread, Slot result)
{
    ContinuationActivation *entry = thread->continuation;
    for (const Object *chunk; (chunk = entry->frozen);) {
        entry->frozen = chunk_parent(chunk);
        entry->frozen_words -= chunk_word_count(chunk);
        ChunkKind kind = chunk_header(chunk)->kind;
        if (kind == CHUNK_INTERPRETED)
            result = hooks.interpreter.thaw(thread, chunk, result);
        else if (kind != CHUNK_SUSPENSION)
            result = run_compiled(thread, chunk, result);
    }
    return result;
}
