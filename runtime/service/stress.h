/* runtime/service/stress.h: a thread for testing, which keeps causing what real programs meet only rarely: it
 * invalidates the code of running frames, and revokes and inflates held locks. */
#pragma once
#include "runtime/thread/thread.h"

/* Starts it if -XX:StressDeoptimizationInterval or -XX:+StressLocks asks. */
void stress_start(Thread *thread);
