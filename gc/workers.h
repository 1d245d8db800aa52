/* gc/workers.h: the pool of threads that work on a collection. They start when they are first wanted.
 *
 * One phase runs at a time. The thread that holds the collection lock (gc/world.h) is worker 0, the leader,
 * and the pool's threads are its helpers. The leader starts on the phase's task alone. It invites helpers at
 * once if the phase was long the last time, and else when it proves so; the more work there is, the more it
 * invites.
 *
 * (1) Nobody waits for a helper that has not come. So a task claims its work piece by piece (gc/claim.h), and
 *     never divides it in advance.
 * (2) A helper's task returns when it finds nothing to do, and is run again if work turns up. No two threads
 *     have the same number at once, but a task adds to its worker's state and never initialises it.
 * (3) All that was written before a phase is visible in it, and all that it wrote is visible afterwards.
 */
#pragma once
#include "base/basics.h"

enum { CACHE_LINE = 64 };

typedef void WorkerTask(unsigned worker);

/* A static variable for each kind of phase. */
typedef struct WorkerPhase {
    const char *name; /* for gc/account.h */
    WorkerTask *task;
    bool is_long;          /* all helpers are invited at once */
    int64_t foreseen_work; /* in nanoseconds; kept up by workers_run */
} WorkerPhase;

/* False while the leader is alone, and so needs no atomic operation. It turns true only in workers_poll, or
 * before a task starts. */
extern bool workers_are_invited;

/* Runs the phase on workers with numbers below `worker_count`, and returns when all have left it. */
void workers_run(WorkerPhase *phase, unsigned worker_count);

/* Bracket a pause, for its leader. */
void workers_begin_pause(void);
void workers_end_pause(void);
/* Once the mutators have stopped, and so need no processor: wakes as many helpers as the last pause had work
 * for. From now on helpers spin between phases, and so come even to short ones. A second call does nothing.
 */
void workers_alert(void);

/* Invites helpers if the phase has gone on for long enough. Claiming and work_share call it; a task that does
 * neither for a long time should. It reads the clock. */
void workers_poll(void);

/* The caller's number. It is 0 outside a phase. */
unsigned workers_self(void);
/* No worker of the phase under way, or else of the last one, has had a number as high as this. */
unsigned workers_seen(void);

/* Zeroed state for ParallelGCThreads workers, aligned to cache lines. */
void *workers_allocate(size_t size);

/* Starts a detached thread that takes no asynchronous signals. False if the system refuses. */
bool workers_start_thread(const char *name, void *(*run)(void *));

/* The rest is for gc/work.c. */

/* Brings back one of the helpers that were invited and have left, if there is one. */
void workers_recall(void);
/* Brackets a search or a wait for work. */
void workers_set_idle(bool is_idle);
/* Spins until `is_over`, and returns whether that came. It gives up after some tens of microseconds, and at
 * once on a single processor, or for a helper if half of the processors are spinning already. */
bool workers_spin(bool (*is_over)(void *context), void *context);
