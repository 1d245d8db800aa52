/* gc/pacing.h: slowing the mutators while a concurrent cycle lags behind them.
 *
 * If the heap would fill before the cycle ends, eden gets *stops*. A mutator that comes to one waits for a
 * part of the pause goal, and the cycle uses its processor. The stops lie between the pauses, so that a wait
 * and a pause never add up. If the heap fills all the same, mutators wait for as long as it takes. The log
 * calls both kinds of wait an Allocation Stall.
 *
 * The caller holds the collection lock. A function that takes a mutator releases it while it waits.
 */
#pragma once
#include "gc/mutator.h"

/* At the end of each evacuation or compaction: places the stops of the next eden. */
void pacing_plan(void);

/* The regions that eden may take, up to its next stop or its end. Any thread may ask. */
uint32_t pacing_eden_budget(void);

/* Whether the heap is so full that a pause, for a request of `size` bytes, should wait for the cycle. */
bool pacing_must_stall(size_t size);

/* For a mutator that could not allocate `size` bytes. Returns true if it has waited and should try again, and
 * false if it is time for a pause. */
bool pacing_wait(Mutator *mutator, size_t size);
