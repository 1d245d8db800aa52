#include "gc/crew.h"

#include "base/os_thread.h"

#include <pthread.h>
#include <stdio.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t invited;
    pthread_cond_t finished;
    CrewTask *task;
    uint64_t job;
    unsigned places; /* helpers that the job takes in all; 0 once it is dismissed */
    unsigned joined;
    _Atomic unsigned working;
    unsigned thread_count;
} crew = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .invited = PTHREAD_COND_INITIALIZER,
          .finished = PTHREAD_COND_INITIALIZER};

/* Helpers finish within microseconds of the leader, which is less than a sleep costs. */
enum { DISMISSAL_SPINS = 20000 };

bool crew_start_thread(const char *name, void *(*run)(void *))
{
    return os_thread_start(OS_THREAD_INTERNAL, name, MB, run, NULL) == 0;
}

static void *help(void *)
{
    uint64_t last_job = 0;
    pthread_mutex_lock(&crew.lock);
    for (;;) {
        while (crew.job == last_job || crew.joined >= crew.places)
            pthread_cond_wait(&crew.invited, &crew.lock);
        last_job = crew.job;
        unsigned worker = ++crew.joined;
        CrewTask *task = crew.task;
        crew.working++;
        pthread_mutex_unlock(&crew.lock);
        task(worker);
        pthread_mutex_lock(&crew.lock);
        if (--crew.working == 0)
            pthread_cond_signal(&crew.finished);
    }
}

void crew_invite(CrewTask *task, unsigned worker_count)
{
    if (worker_count <= 1)
        return;
    pthread_mutex_lock(&crew.lock);
    crew.task = task;
    crew.job++;
    crew.places = worker_count - 1;
    crew.joined = 0;
    pthread_mutex_unlock(&crew.lock);
    pthread_cond_broadcast(&crew.invited);
    for (; crew.thread_count < worker_count - 1; crew.thread_count++) {
        char name[32];
        (void)snprintf(name, sizeof name, "GC Thread#%u", crew.thread_count);
        if (!crew_start_thread(name, help))
            break;
    }
}

void crew_dismiss(void)
{
    pthread_mutex_lock(&crew.lock);
    crew.places = 0;
    pthread_mutex_unlock(&crew.lock);
    for (int spins = 0; spins < DISMISSAL_SPINS; spins++)
        if (crew.working == 0)
            return;
    pthread_mutex_lock(&crew.lock);
    while (crew.working)
        pthread_cond_wait(&crew.finished, &crew.lock);
    pthread_mutex_unlock(&crew.lock);
}

void crew_run(CrewTask *task, unsigned worker_count)
{
    crew_invite(task, worker_count);
    task(0);
    crew_dismiss();
}
