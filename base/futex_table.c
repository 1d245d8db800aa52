#include "base/futex_table.h"

#include "base/os_thread.h"

#include <stdatomic.h>
#include <sys/prctl.h>

/* Older headers lack these. */
enum { FUTEX_HASH = 78, SET_SLOTS = 1, GET_SLOTS = 2 };

/* The table grows by this factor whenever the threads are as many as its slots, the first time as if it had
 * had LEAST_THREADS. A slot takes 64 bytes. Chosen, not measured. */
enum { LEAST_THREADS = 256, GROWTH = 4 };

static _Atomic uint32_t wanted_slots = LEAST_THREADS;

uint32_t futex_table_slots(void)
{
    return (uint32_t)MAX(prctl(FUTEX_HASH, (long)GET_SLOTS, 0L, 0L, 0L), 0);
}

static bool is_too_small(void)
{
    uint32_t slots = futex_table_slots();
    return slots > 0 && slots < wanted_slots;
}

/* The kernel keeps the caller waiting for tens of milliseconds, so this has a thread of its own. */
static void *grow(void *)
{
    (void)prctl(FUTEX_HASH, (long)SET_SLOTS, (long)wanted_slots, 0L, 0L);
    return NULL;
}

void futex_table_note_threads(uint32_t count)
{
    uint32_t slots = wanted_slots;
    if (count >= slots && atomic_compare_exchange_strong(&wanted_slots, &slots, GROWTH * slots) &&
        is_too_small())
        os_thread_start(OS_THREAD_INTERNAL, "Futex Table", 0, grow, NULL);
}
