/* runtime/service/out_of_memory.h: the flags whose names end in OnOutOfMemoryError. */
#pragma once
#include "runtime/thread/thread.h"

/* Obeys those flags, the first time only. May reach a safepoint or end the process; never throws. */
void out_of_memory_react(Thread *thread, const char *message);
