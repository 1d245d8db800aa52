/* runtime/frame/physical.h: a thread's frames as they lie on its stacks, for those who look for roots or
 * code.
 *
 * Unlike a walk (walk.h) it shows neither inlined nor frozen frames, and goes on below a virtual thread. A
 * native or a continuation's activation counts as one frame. The thread is the caller, or is stopped.
 */
#pragma once
#include "runtime/frame/compiled.h"

typedef struct PhysicalFrame {
    const Activation *activation; /* NULL beyond the oldest frame */
    union {
        InterpretedFrame *interpreted;
        FrameLink *link; /* of a compiled frame's callee */
    };
    InterpretedFrame *callee; /* of an interpreted frame, unless that is its activation's newest */
} PhysicalFrame;

/* The newest frame of `activation`, or of the first older one that has any. */
ALWAYS_INLINE PhysicalFrame physical_first_of(const Thread *thread, const Activation *activation)
{
    for (; activation; activation = activation->previous) {
        if (activation->kind == ACTIVATION_INTERPRETED) {
            InterpretedFrame *newest = ((const InterpretedActivation *)activation)->newest;
            if (newest)
                return (PhysicalFrame){activation, .interpreted = newest};
        } else if (activation->kind == ACTIVATION_COMPILED) {
            FrameLink *exit = ((const CompiledActivation *)activation)->exit;
            if (compiled_code_above(thread, exit))
                return (PhysicalFrame){activation, .link = exit};
        } else {
            break;
        }
    }
    return (PhysicalFrame){.activation = activation};
}

static inline PhysicalFrame physical_newest(const Thread *thread)
{
    return physical_first_of(thread, thread->activation);
}

ALWAYS_INLINE PhysicalFrame physical_caller(const Thread *thread, PhysicalFrame frame)
{
    enum { AHEAD = 512 }; /* bytes toward the older frames; chosen, not measured */
    const Activation *activation = frame.activation;
    __builtin_prefetch(activation->kind == ACTIVATION_INTERPRETED ? (char *)frame.interpreted - AHEAD
                       : activation->kind == ACTIVATION_COMPILED  ? (char *)frame.link + AHEAD
                                                                  : (char *)activation);
    if (activation->kind == ACTIVATION_INTERPRETED && frame.interpreted->caller)
        return (PhysicalFrame){activation, .interpreted = frame.interpreted->caller, frame.interpreted};
    if (activation->kind == ACTIVATION_COMPILED && compiled_code_above(thread, frame.link->caller))
        return (PhysicalFrame){activation, .link = frame.link->caller};
    return physical_first_of(thread, activation->previous);
}

/* NULL unless the frame is compiled. */
static inline Code *physical_code(const Thread *thread, PhysicalFrame frame)
{
    return frame.activation->kind == ACTIVATION_COMPILED ? compiled_code_above(thread, frame.link) : NULL;
}

/* NULL unless the frame is interpreted or native. */
static inline const Method *physical_method(PhysicalFrame frame)
{
    if (frame.activation->kind == ACTIVATION_INTERPRETED)
        return interpreted_method(frame.interpreted);
    return frame.activation->kind == ACTIVATION_NATIVE ? ((const NativeActivation *)frame.activation)->method
                                                       : NULL;
}

/* Visits the references in `count` frames, from `newest` on. */
void physical_visit_slots(const Thread *thread, PhysicalFrame newest, uint32_t count, RootVisitor *visitor);

/* Keeps alive what a frame of the code needs besides: its class and the objects that it embeds. */
void physical_keep_code(const Code *code, RootVisitor *visitor);

/* Visits the references in all of the thread's frames, and keeps their classes and their code's objects
 * alive. A collector goes through summary.h instead. */
void physical_visit_roots(const Thread *thread, RootVisitor *visitor);
