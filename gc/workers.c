#include "gc/workers.h"

#include "base/os_thread.h"

#include <pthread.h>
#include <stdio.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t invited;
    pthread_cond_t finished;
    WorkerTask *task;
    uint64_t job;
    unsigned places; /* helpers that the job takes in all; 0 once it is dismissed */
    unsigned joined;
    _Atomic unsigned working;
    unsigned thread_count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .invited = PTHREAD_COND_INITIALIZER,
          .finished = PTHREAD_COND_INITIALIZER};

/* How long the leader spins before it sleeps. Helpers usually finish within microseconds of it, which is less
 * than a sleep costs. The count is chosen, not measured. */
enum { DISMISSAL_SPINS = 20000 };

bool workers_start_thread(const char *name, void *(*run)(void *))
{
    return os_thread_start(OS_THREAD_INTERNAL, name, MB, run, NULL) == 0;
}

static void *help(void *)
{
    uint64_t last_job = 0;
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (pool.job == last_job || pool.joined >= pool.places)
            pthread_cond_wait(&pool.invited, &pool.lock);
        last_job = pool.job;
        unsigned worker = ++pool.joined;
        WorkerTask *task = pool.task;
        pool.working++;
        pthread_mutex_unlock(&pool.lock);
        task(worker);
        pthread_mutex_lock(&pool.lock);
        if (--pool.working == 0)
            pthread_cond_signal(&pool.finished);
    }
}

void workers_invite(WorkerTask *task, unsigned worker_count)
{
    if (worker_count <= 1)
        return;
    pthread_mutex_lock(&pool.lock);
    pool.task = task;
    pool.job++;
    pool.places = worker_count - 1;
    pool.joined = 0;
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(&pool.invited);
    for (; pool.thread_count < worker_count - 1; pool.thread_count++) {
        char name[32];
        (void)snprintf(name, sizeof name, "GC Thread#%u", pool.thread_count);
        if (!workers_start_thread(name, help))
            break;
    }
}

void workers_dismiss(void)
{
    pthread_mutex_lock(&pool.lock);
    pool.places = 0;
    pthread_mutex_unlock(&pool.lock);
    for (int spins = 0; spins < DISMISSAL_SPINS; spins++)
        if (pool.working == 0)
            return;
    pthread_mutex_lock(&pool.lock);
    while (pool.working)
        pthread_cond_wait(&pool.finished, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void workers_run(WorkerTask *task, unsigned worker_count)
{
    workers_invite(task, worker_count);
    task(0);
    workers_dismiss();
}
