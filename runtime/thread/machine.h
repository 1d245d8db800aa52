/* runtime/thread/machine.h: what threads need of the processor. */
#pragma once
#include "runtime/thread/x86_64/settings.h"

/* Makes a signal handler's `context`, a ucontext_t, go on as __builtin_longjmp(buffer) would. */
void machine_resume_at(void *context, void *const *buffer);

/* One step of a busy wait. */
static inline void machine_pause(void)
{
    __builtin_ia32_pause();
}
