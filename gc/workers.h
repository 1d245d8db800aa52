/* gc/workers.h: the threads that help with a collection. They start when they are first wanted.
 *
 * One job runs at a time, led by the thread that holds the turn (gc/world.h), which is worker 0. Helpers
 * join if they wake in time and are never waited for otherwise, so a job must hand out its work by claims.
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
