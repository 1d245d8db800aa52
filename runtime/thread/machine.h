/* runtime/thread/machine.h: what threads need of the processor. */
#pragma once
#include "base/machine.h"

/* The thread register, the floating-point mode and machine_pause. */
#include MACHINE_HEADER(settings.h)

/* Makes a signal handler's `context`, a ucontext_t, go on as __builtin_longjmp(buffer) would. */
void machine_resume_at(void *context, void *const *buffer);
