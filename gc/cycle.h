/* gc/cycle.h: the concurrent cycle, and the thread that runs it.
 *
 *   idle --a young pause--> marking --the remark pause--> scrubbing --> idle, with candidates
 *
 * Marking keeps a snapshot of the heap as the first pause left it. That pause promotes all that survives, so
 * no young object belongs to the snapshot, and later pauses need not know that marking is under way.
 * A full collection abandons the cycle. Unless it says otherwise, a function is for the turn's holder.
 */
#pragma once
#include "gc/mutator.h"

/* Starts the thread, which also gives idle memory back, unless it runs already. False if it cannot start.
 * The caller holds world.lock. */
bool cycle_start_thread(void);

bool cycle_is_active(void);
/* The number that the next cycle to begin will have. Any thread may ask. */
uint32_t cycle_next_number(void);

/* At the end of a young pause that switched the barrier on and left no survivor region. The thread runs. */
void cycle_begin(void);
/* The world is stopped. */
void cycle_abandon(void);

/* Gives up the turn, and waits until the cycle with that number has ended. */
void cycle_await(Mutator *mutator, uint32_t number);
