/* runtime/interp/resume.h: turning a deoptimized frame into interpreted ones. */
#pragma once
#include "runtime/interp/machine.h"

/* Builds `frames` from `m->frame` on, whose `caller` and `return_to` are set, frees their storage, and leaves
 * the machine where they go on. Returns a trap as a step does. Never reaches a safepoint. */
Handler *resume_frames(Machine *m, const ResumedFrames *frames);
