/* gc/workers.h: the pool of threads that work on a collection. They start when they are first wanted.
 *
 * One job runs at a time. The thread that holds the collection lock (gc/world.h) is worker 0, the leader, and
 * the pool's threads are its helpers. A helper joins only if it wakes before the job is dismissed, and nobody
 * waits for one that does not. So a job must let workers claim its work piece by piece, and never divide it
 * among them in advance.
 */
#pragma once
#include "base/basics.h"

typedef void WorkerTask(unsigned worker);

/* Invites workers 1 to `worker_count` - 1 to run `task`, once each. */
void workers_invite(WorkerTask *task, unsigned worker_count);
/* Withdraws the invitation, if there is one, and waits for those who took it. */
void workers_dismiss(void);
/* Runs `task` as worker 0, with whoever joins. */
void workers_run(WorkerTask *task, unsigned worker_count);

/* Starts a detached thread that takes no asynchronous signals. False if the system refuses. */
bool workers_start_thread(const char *name, void *(*run)(void *));
