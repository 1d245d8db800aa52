/* runtime/frame/x86_64/context.h: the machine's state where a signal stopped it. */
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

static inline FrameLink *context_link(const ucontext_t *context)
{
    return (FrameLink *)context->uc_mcontext.gregs[REG_RBP];
}

void context_print(const ucontext_t *context, int file);

/* The end of the instruction at `pc`, which has a memory operand in ModRM form. */
const uint8_t *context_instruction_end(const uint8_t *pc);
