/* runtime/interp/resume.h: turning a deoptimized frame into interpreted ones. */
#pragma once
#include "runtime/interp/machine.h"

/* Builds `frames` from `m->frame` on, whose `caller` and `return_to` are set, frees their storage, and leaves
 * the machine where they go on. Like a step, it returns NULL or a slow path. Never reaches a safepoint. */
Handler *resume_frames(Machine *m, const ResumedFrames *frames);
