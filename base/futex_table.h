/* base/futex_table.h: keeping the kernel's table of the process's sleeping threads large enough.
 *
 * Since 6.17 Linux gives each process a hash table of its own for futexes, with four slots for each processor
 * and at least 16. A wake-up searches its slot's list. With 10,000 sleepers on two processors that takes 100
 * microseconds, for every unpark, notify and end of a pause.
 */
#pragma once
#include "base/basics.h"

/* To be told each count that the threads rise to. It never waits, and does nothing where the table is the
 * system's, or is as large already. */
void futex_table_note_threads(uint32_t count);

/* Zero if the process has no table of its own. */
uint32_t futex_table_slots(void);
