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

/* For a crash report: the link of the compiled frame that was running. On a path with no call, the code may
 * not have built its frame. The stack pointer is then still at the return address, and so not aligned to 16
 * bytes. In that case this writes the missing link below it. */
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
