/* runtime/service/stress.h: a thread that does to others, all the time, what real programs do rarely. */
#pragma once

/* Starts it if -XX:StressDeoptimizationInterval or -XX:+StressLocks asks. */
void stress_start(void);
