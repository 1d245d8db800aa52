/* runtime/frame/x86_64/context.h: the registers in a signal's context. */
#pragma once
#include "runtime/frame/activation.h"

#include <ucontext.h>

static inline const uint8_t *context_pc(const ucontext_t *context)
{
    return (const uint8_t *)context->uc_mcontext.gregs[REG_RIP];
}

static inline void context_set_pc(ucontext_t *context, const uint8_t *pc)
{
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)pc;
}

/* The frame of the compiled code that was running. A path with no call may not have made one, which leaves
 * the stack pointer at the return address and so unaligned. Then this makes it. */
static inline FrameLink *context_link(const ucontext_t *context)
{
    FrameLink *link = (FrameLink *)context->uc_mcontext.gregs[REG_RBP];
    uintptr_t stack = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
    if (stack % 16 == 0)
        return link;
    FrameLink *made = (FrameLink *)(stack - offsetof(FrameLink, return_address));
    made->caller = link;
    return made;
}
