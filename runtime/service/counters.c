#include "runtime/service/counters.h"

#include "base/c_heap.h"
#include "base/flags.h"
#include "base/options.h"
#include "base/os.h"
#include "base/os_thread.h"
#include "base/text.h"
#include "runtime/service/counter_block.h"
#include "runtime/service/counter_file.h"
#include "runtime/service/counter_values.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

/* Whatever the interval, the second sample comes this soon: the first shows a VM that is still booting. */
enum { FIRST_REST_MILLIS = 50 };

/* How long counters_withdraw waits for the file's lock. */
enum { PATIENCE_SECONDS = 2 };

static _Atomic bool has_started;
static _Atomic int64_t boot_nanos; /* 0 until counters_publish */
static pthread_once_t first_sample = PTHREAD_ONCE_INIT;

static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic bool may_create_file;

static void sample(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    counter_values_sample(boot_nanos);
    pthread_mutex_unlock(&lock);
}

static void share(void)
{
    static void *file;
    pthread_mutex_lock(&file_lock);
    if (may_create_file)
        file = counter_file_create(COUNTER_BLOCK_SIZE);
    may_create_file = false;
    if (file)
        counter_block_copy(file);
    pthread_mutex_unlock(&file_lock);
}

void counters_refresh(void)
{
    if (!has_started)
        return;
    sample();
    share();
}

static void rest(int64_t millis)
{
    nanosleep(&(struct timespec){millis / 1000, millis % 1000 * NANOS_PER_MILLI}, NULL);
}

static void *run_sampler(void *)
{
    pthread_once(&first_sample, counters_refresh);
    rest(FIRST_REST_MILLIS);
    counters_refresh();
    counter_file_remove_stale();
    for (;;) {
        rest(flags.PerfDataSamplingInterval);
        counters_refresh();
    }
}

void counters_start(void)
{
    if (!flags.UsePerfData)
        return;
    may_create_file = !flags.PerfDisableSharedMem;
    has_started = true;
    int error = os_thread_start(OS_THREAD_INTERNAL, "Counter Sampler", 0, run_sampler, NULL);
    if (error)
        fprintf(stderr, VM_NAME " warning: jstat will see no change in this process: %s\n", strerror(error));
}

/* If the sampler has not been given a processor yet, the caller takes the first sample itself. */
void counters_publish(void)
{
    boot_nanos = os_uptime_nanos();
    pthread_once(&first_sample, counters_refresh);
}

void counters_save(void)
{
    if (!has_started || !(flags.PerfDataSaveToFile || flags.PerfDataSaveFile))
        return;
    sample();
    OWNED void *copy = c_heap_allocate(1, COUNTER_BLOCK_SIZE);
    counter_block_copy(copy);
    OWNED char *path = text_with_process_id(flags.PerfDataSaveFile ?: "hsperfdata_%p");
    if (!counter_file_save(path, copy, COUNTER_BLOCK_SIZE))
        fprintf(stderr, VM_NAME " warning: Could not save the counters to %s: %s\n", path, strerror(errno));
}

/* The wait is bounded, since the thread that holds the lock may be one that has crashed. */
void counters_withdraw(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    bool is_locked = pthread_mutex_clocklock(&file_lock, CLOCK_MONOTONIC, &deadline) == 0;
    may_create_file = false;
    counter_file_remove();
    if (is_locked)
        pthread_mutex_unlock(&file_lock);
}
