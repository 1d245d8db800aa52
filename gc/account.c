#include "gc/account.h"

#include "base/c_heap.h"
#include "base/flags.h"
#include "base/log.h"
#include "base/os.h"
#include "base/vector.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

typedef struct WorkerClock {
    bool is_busy;
    clockid_t id;
    int64_t charged; /* its reading, up to which its time is in the account */
} WorkerClock;

/* Processor time takes a system call to read, so it is read only after a piece that took this long. */
#define PIECE_NANOS_IGNORED (100 * NANOS_PER_MICRO)

typedef struct Note {
    uint32_t pause_id;
    char text[160];
} Note;

static _Atomic bool is_open;

static struct {
    pthread_mutex_t lock;
    bool is_named;
    uint32_t pause_id;
    VECTOR(AccountEntry) steps;
    VECTOR(Note) notes;
    AccountEntry *step;
    int64_t step_start;
    WorkerClock *clocks;
    _Atomic unsigned busy_count;
    unsigned busy_sum; /* of their numbers, which names the worker if only one is busy */
} account = {.lock = PTHREAD_MUTEX_INITIALIZER};

static thread_local struct {
    bool is_busy;
    int64_t locked_at;
    int64_t piece_start;
    int64_t sampled_at, sample; /* a recent reading of its processor time */
} self;

static void charge(unsigned worker)
{
    WorkerClock *clock = &account.clocks[worker];
    struct timespec time;
    clock_gettime(clock->id, &time);
    int64_t now = time.tv_sec * NANOS_PER_SECOND + time.tv_nsec;
    if (clock->is_busy) {
        account.step->work += now - clock->charged;
        account.step->serial += account.busy_count == 1 ? now - clock->charged : 0;
    }
    clock->charged = now;
}

void account_set_busy(unsigned worker, bool is_busy)
{
    if (!is_open)
        return;
    pthread_mutex_lock(&account.lock);
    WorkerClock *clock = &account.clocks[worker];
    pthread_getcpuclockid(pthread_self(), &clock->id);
    charge(worker);
    /* Another worker ceases to be alone, or starts to. */
    if (account.busy_count == (is_busy ? 1 : 2))
        charge(account.busy_sum - (is_busy ? 0 : worker));
    self.is_busy = clock->is_busy = is_busy;
    account.busy_count += is_busy ? 1 : -1U;
    account.busy_sum += is_busy ? worker : -worker;
    pthread_mutex_unlock(&account.lock);
}

static void enter_step(const char *name)
{
    int64_t now = os_monotonic_nanos();
    if (account.step)
        account.step->elapsed += now - account.step_start;
    account.step_start = now;
    VECTOR_EACH (step, account.steps) {
        if (step->name == name) {
            account.step = step;
            return;
        }
    }
    VECTOR_PUSH(account.steps, (AccountEntry){.name = name});
    account.step = &VECTOR_LAST(account.steps);
}

const char *account_step(const char *name)
{
    if (!is_open)
        return NULL;
    const char *former = account.step->name;
    charge(0);
    enter_step(name);
    return former;
}

void account_open(void)
{
    if (!log_enabled(LOG_GC_PHASES, LOG_DEBUG))
        return;
    if (!account.clocks)
        account.clocks = c_heap_allocate((size_t)flags.ParallelGCThreads, sizeof(WorkerClock));
    account.is_named = false;
    account.steps.count = account.notes.count = 0;
    enter_step("Stop");
    is_open = true;
    account_set_busy(0, true);
}

void account_name(uint32_t pause_id)
{
    account.is_named = true;
    account.pause_id = pause_id;
}

void account_note(const char *format, ...)
{
    if (!is_open || !account.is_named)
        return;
    VECTOR_PUSH(account.notes, (Note){.pause_id = account.pause_id});
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(VECTOR_LAST(account.notes).text, sizeof account.notes.at->text, format, arguments);
    va_end(arguments);
}

static void log_step(const char *kind, const AccountEntry *step)
{
    if (!account.is_named)
        return;
    const double milli = NANOS_PER_MILLI;
    log_line(LOG_GC_PHASES, LOG_DEBUG,
             "GC(%u)   %s%s: %.3fms, work %.3fms, serial %.3fms, locked %.3fms, longest piece %.3fms",
             account.pause_id, kind, step->name, (double)step->elapsed / milli, (double)step->work / milli,
             (double)step->serial / milli, (double)step->locked / milli, (double)step->longest_piece / milli);
}

void account_stop(void)
{
    if (!is_open)
        return;
    account_set_busy(0, false);
    enter_step(account.step->name);
    is_open = false;
}

AccountEntry account_close(void)
{
    AccountEntry total = {.name = "Account"};
    account_stop();
    if (!account.step)
        return total;
    account.step = NULL;
    VECTOR_EACH (note, account.notes)
        log_line(LOG_GC_PHASES, LOG_DEBUG, "GC(%u)   %s", note->pause_id, note->text);
    VECTOR_EACH (step, account.steps) {
        log_step("  Phase ", step);
        total.elapsed += step->elapsed;
        total.work += step->work;
        total.serial += step->serial;
        total.locked += step->locked;
        total.longest_piece = MAX(total.longest_piece, step->longest_piece);
    }
    log_step("", &total);
    return total;
}

void account_lock(pthread_mutex_t *lock)
{
    pthread_mutex_lock(lock);
    if (is_open)
        self.locked_at = self.is_busy && account.busy_count > 1 ? os_thread_cpu_nanos() : 0;
}

void account_unlock(pthread_mutex_t *lock)
{
    int64_t held = is_open && self.locked_at ? os_thread_cpu_nanos() - self.locked_at : 0;
    pthread_mutex_unlock(lock);
    if (!held)
        return;
    self.locked_at = 0;
    pthread_mutex_lock(&account.lock);
    account.step->serial += held;
    account.step->locked += held;
    pthread_mutex_unlock(&account.lock);
}

void account_begin_piece(void)
{
    if (!is_open)
        return;
    self.piece_start = os_monotonic_nanos();
    if (self.piece_start - self.sampled_at > PIECE_NANOS_IGNORED) {
        self.sampled_at = self.piece_start;
        self.sample = os_thread_cpu_nanos();
    }
}

/* Both measures are upper bounds: one includes any time that the thread was not running, and the other the
 * pieces since the last sample. */
void account_end_piece(void)
{
    int64_t elapsed = is_open ? os_monotonic_nanos() - self.piece_start : 0;
    if (elapsed < PIECE_NANOS_IGNORED)
        return;
    int64_t used = os_thread_cpu_nanos() - self.sample;
    pthread_mutex_lock(&account.lock);
    account.step->longest_piece = MAX(account.step->longest_piece, MIN(elapsed, used));
    pthread_mutex_unlock(&account.lock);
}
