/* Stopping a thread is Dekker's protocol. The requester sets a bit of `poll` and then reads `state`; the
 * target writes `state` and then reads `poll`; so one of them sees the other. A thread fences between its two
 * steps when it blocks or unblocks, but not around native code. So a requester that reads THREAD_BLOCKED may
 * believe it at once, and must otherwise force the fence upon the target first.
 *
 * Stopped threads may be many thousands, so two more rounds of that protocol spare a safepoint their cost. It
 * first sets thread_must_stay_blocked, which a thread reads after it has unblocked; so it need not ask one
 * that is blocked. And it need not even look at a dormant one: one that an earlier safepoint gave
 * POLL_UNTOUCHED, and that must therefore clear its byte of `is_dormant`, and then read that flag, before it
 * runs. */
#include "runtime/thread/safepoint.h"

#include "base/flags.h"
#include "base/log.h"
#include "gc/heap.h"
#include "gc/sizing.h"
#include "runtime/thread/event.h"
#include "runtime/thread/hooks.h"
#include "runtime/thread/machine.h"
#include "runtime/thread/process_fence.h"
#include "runtime/thread/tracepoint.h"

#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

/* How long a requester spins for a running target before it pays for a fence and a sleep, in pauses. Chosen,
 * not measured. */
enum { SPINS = 256 };

typedef struct Handshake {
    struct Handshake *next;
    HandshakeFunction *function;
    void *context;
    _Atomic bool is_done; /* written last: the requester may then return, and this is on its stack */
} Handshake;

alignas(CACHE_LINE) _Atomic bool thread_must_stay_blocked;

/* Only the holder of the registry's lock, as the safepoint's owner is, uses the fields that are not atomic.
 */
static struct {
    _Atomic uint32_t ended; /* a count, and the futex of the threads that are held */
    _Atomic uint32_t held;
    _Atomic uint64_t count;
    _Atomic int64_t nanos, reaching_nanos;
    _Atomic pthread_t owner_pthread; /* which need not be a Thread */
    const Thread *owner;
    VECTOR(Thread *) asked; /* those that were found not to be blocked */
    bool has_workers;
    const char *cause;
    int64_t began, reached, last_ended;
} safepoint;

/* By id. Only the owner of a safepoint and its workers make a thread dormant, and only it undoes that. */
static _Atomic bool is_dormant[THREAD_ID_LIMIT];

/* The caller holds the poll lock. */
static void change_poll(Thread *target, uint32_t set, uint32_t clear)
{
    /* No answer clears these bits. Under a raised limit, compiled code would pass a call to the interpreter,
     * and that would pass it back, until the stack overflowed. */
    const uint32_t lasting = POLL_STRESS | POLL_EXITING;
    uint32_t poll = (target->poll | set) & ~clear;
    atomic_store_explicit(&target->entry_limit, poll & ~lasting ? UINTPTR_MAX : target->stack_limit,
                          memory_order_relaxed);
    target->poll = poll;
    /* A loop in metered code does not test `poll`; it calls the runtime when meter_budget runs out. So cut
     * the budget. The thread updates it without atomics and may overwrite this store, but then it merely
     * stops later, when its own budget is spent. */
    if (set)
        __atomic_store_n(&target->meter_budget, METER_BUDGET_CUT, __ATOMIC_RELAXED);
}

void safepoint_arm_poll(Thread *target, uint32_t bits)
{
    pthread_mutex_lock(&target->poll_lock);
    change_poll(target, bits, 0);
    pthread_mutex_unlock(&target->poll_lock);
}

void safepoint_disarm_poll(Thread *target, uint32_t bits)
{
    pthread_mutex_lock(&target->poll_lock);
    change_poll(target, 0, bits);
    pthread_mutex_unlock(&target->poll_lock);
}

void safepoint_make_dormant(Thread *target)
{
    if (atomic_load_explicit(&is_dormant[target->id], memory_order_relaxed) || target == safepoint.owner)
        return;
    safepoint_arm_poll(target, POLL_UNTOUCHED);
    atomic_store_explicit(&is_dormant[target->id], true, memory_order_relaxed);
}

void safepoint_set_stack_limit(Thread *thread, uintptr_t limit)
{
    pthread_mutex_lock(&thread->poll_lock);
    thread->stack_limit = limit;
    change_poll(thread, 0, 0);
    pthread_mutex_unlock(&thread->poll_lock);
}

/* The lowest bit of `answers` says that a requester sleeps on it. */
static void wake_requesters(Thread *thread)
{
    uint32_t answers = thread->answers;
    while (!atomic_compare_exchange_weak(&thread->answers, &answers, (answers | 1) + 1))
        ;
    if (answers & 1)
        os_futex_wake(&thread->answers, INT_MAX);
}

/* Announces that the caller may sleep on `answers`, and returns the value to give the futex. The caller must
 * check the target's state again between this and sleeping, or it could miss the wake-up. */
static uint32_t expect_answer(Thread *target)
{
    return atomic_fetch_or(&target->answers, 1) | 1;
}

static void end_last_safepoint(Thread *thread)
{
    if (!(thread->poll & POLL_EXITING))
        return;
    safepoint_disarm_poll(thread, POLL_EXITING);
    safepoint_end();
}

void thread_announce_stop(Thread *thread)
{
    if (thread->state == THREAD_BLOCKED)
        end_last_safepoint(thread);
    if (thread->poll & POLL_AWAITED)
        wake_requesters(thread);
}

static bool is_safepoint_due(const Thread *thread)
{
    return (thread_must_stay_blocked && !safepoint_is_mine()) || thread->poll & POLL_SAFEPOINT;
}

static void wait_out_safepoint(Thread *thread)
{
    ASSERT(!safepoint_is_mine());
    thread->state = THREAD_BLOCKED;
    wake_requesters(thread);
    safepoint.held++;
    for (uint32_t ended = safepoint.ended; is_safepoint_due(thread); ended = safepoint.ended)
        os_futex_wait(&safepoint.ended, ended, OS_FOREVER);
    safepoint.held--;
    thread->state = THREAD_RUNNING;
}

/* The caller holds the poll lock. */
static void serve(Thread *target, Handshake *request)
{
    Handshake **link = &target->handshakes;
    while (*link != request)
        link = &(*link)->next;
    *link = request->next;
    request->function(target, request->context);
    request->is_done = true;
    if (!target->handshakes)
        change_poll(target, 0, POLL_HANDSHAKE);
}

/* A requester that saw this thread stopped may be running its function right now, under the poll lock. Taking
 * that lock keeps this thread from going on until it has finished. */
static void serve_handshakes(Thread *thread)
{
    pthread_mutex_lock(&thread->poll_lock);
    while (thread->handshakes)
        serve(thread, thread->handshakes);
    pthread_mutex_unlock(&thread->poll_lock);
    wake_requesters(thread);
}

/* The caller holds the poll lock. */
static void do_chores(Thread *target, uint32_t chores)
{
    if (chores & (POLL_UNMARKED | POLL_DEOPTIMIZE))
        hooks.do_stack_chores(target, chores);
    if (chores & POLL_UNTOUCHED)
        target->has_made_root_maps = false;
    change_poll(target, 0, chores);
}

static void do_own_chores(Thread *thread)
{
    pthread_mutex_lock(&thread->poll_lock);
    uint32_t chores = thread->poll & POLL_CHORES;
    do_chores(thread, chores);
    pthread_mutex_unlock(&thread->poll_lock);
    if (chores & POLL_ECHO)
        wake_requesters(thread);
}

bool safepoint_do_chore_for(Thread *target, uint32_t chore)
{
    if (!(target->poll & chore))
        return false;
    pthread_mutex_lock(&target->poll_lock);
    do_chores(target, target->poll & chore);
    pthread_mutex_unlock(&target->poll_lock);
    return true;
}

/* Each step is followed by another look for a safepoint, and the last is a look at `poll`: a safepoint that
 * has only just ended may have left a chore. */
static void obey_requests(Thread *thread)
{
    for (;;) {
        if (is_safepoint_due(thread))
            wait_out_safepoint(thread);
        else if (is_dormant[thread->id])
            is_dormant[thread->id] = false;
        else if (thread->poll & POLL_CHORES)
            do_own_chores(thread);
        else if (thread->poll & POLL_HANDSHAKE)
            serve_handshakes(thread);
        else
            return;
    }
}

void thread_answer_poll(Thread *thread)
{
    obey_requests(thread);
    heap_stress_point(&thread->mutator);
}

/* A thread that comes back from blocking may hold any of the VM's locks, the collection lock too. So
 * it stands still, and -XX:StressGCInterval collects, only on a return from native code. */
void thread_enter_java_slowly(Thread *thread, ThreadState from)
{
    obey_requests(thread);
    if (from != THREAD_IN_NATIVE)
        return;
    heap_stress_point(&thread->mutator);
    safepoint_await_resume(thread);
}

void safepoint_await_resume(Thread *thread)
{
    if (thread->poll & POLL_SUSPEND)
        hooks.await_resume(thread);
}

void thread_answer_java_poll(Thread *thread)
{
    thread_answer_poll(thread);
    safepoint_await_resume(thread);
    if (thread->poll & POLL_FAULT) {
        safepoint_disarm_poll(thread, POLL_FAULT);
        hooks.throw_memory_fault(thread);
    }
    if (thread->poll & POLL_STOP) {
        safepoint_disarm_poll(thread, POLL_STOP);
        Object *exception = __atomic_exchange_n(&thread->stop_exception, NULL, __ATOMIC_SEQ_CST);
        if (exception)
            thread->exception = exception;
    }
}

/* A running thread usually polls within a microsecond, which is less than a fence or a sleep costs. */
static void spin_while_running(const Thread *target, uint32_t request)
{
    if (!event_spinning_helps())
        return;
    for (int i = 0; i < SPINS && target->state == THREAD_RUNNING && target->poll & request; i++)
        machine_pause();
}

/* How long the requester may sleep before -XX:+SafepointTimeout has something to say of the target. */
static int64_t time_to_complaint(const Thread *target, bool *has_complained)
{
    if (!flags.SafepointTimeout || *has_complained)
        return OS_FOREVER;
    int64_t left =
        safepoint.began + (int64_t)(flags.SafepointTimeoutDelay * NANOS_PER_MILLI) - os_uptime_nanos();
    if (left > 0)
        return left;
    log_line(LOG_SAFEPOINT, LOG_WARNING,
             "Timed out after %.10g ms while waiting for nid=0x%x to reach safepoint \"%s\"",
             flags.SafepointTimeoutDelay, target->system_id, safepoint.cause);
    /* The crash report then shows where that thread is. Unlike SIGABRT, no thread blocks this signal. */
    if (flags.AbortVMOnSafepointTimeout)
        tgkill(getpid(), target->system_id, SIGILL);
    *has_complained = true;
    return OS_FOREVER;
}

static bool owes_answer(const Thread *target, uint32_t request)
{
    return target->state == THREAD_RUNNING && target->poll & request;
}

/* Once one thread has outlasted a spin, the others have had as long, and any that still run probably have no
 * processor. */
static void await_answer(Thread *target, uint32_t request, bool *has_fenced)
{
    if (!*has_fenced)
        spin_while_running(target, request);
    if (target->state == THREAD_BLOCKED || !(target->poll & request))
        return;
    if (!*has_fenced)
        process_fence();
    *has_fenced = true;
    for (bool has_complained = request != POLL_SAFEPOINT; owes_answer(target, request);) {
        uint32_t answers = expect_answer(target);
        if (owes_answer(target, request))
            os_futex_wait(&target->answers, answers, time_to_complaint(target, &has_complained));
    }
}

/* With the list locked. Sets `request` for each other thread in a state up to `last`, and waits until it has
 * stopped or cleared that. All are asked before any is awaited, so that they answer side by side. */
static void ask_threads(const Thread *thread, ThreadState last, uint32_t request)
{
    safepoint.asked.count = 0;
    for (uint32_t id = 1, highest = registry_highest_id(); id <= highest; id++) {
        if (is_dormant[id])
            continue;
        Thread *target = registry_thread_with_id(id); /* blocked, if its thread has ended */
        if (target->state <= last && target != thread) {
            safepoint_arm_poll(target, request);
            VECTOR_PUSH(safepoint.asked, target);
        }
    }
    bool has_fenced = false;
    VECTOR_EACH (target, safepoint.asked)
        await_answer(*target, request, &has_fenced);
}

static void begin(Thread *thread, const char *cause, bool has_workers)
{
    if (thread)
        end_last_safepoint(thread);
    ASSERT(!safepoint_is_mine() && (!thread || thread_is_running(thread)));
    registry_lock(thread);
    safepoint.owner_pthread = pthread_self();
    safepoint.owner = thread;
    safepoint.has_workers = has_workers;
    safepoint.cause = cause;
    safepoint.began = os_uptime_nanos();
    thread_must_stay_blocked = true;
    ask_threads(thread, THREAD_IN_NATIVE, POLL_SAFEPOINT);
    safepoint.reached = os_uptime_nanos();
    if (has_workers)
        workers_alert();
    hooks.run_safepoint_tasks();
}

void safepoint_begin(Thread *thread, const char *cause)
{
    begin(thread, cause, false);
}

void safepoint_begin_collection(Thread *thread)
{
    begin(thread, "Collect", true);
}

void safepoint_share_task(WorkerPhase *phase)
{
    ASSERT(safepoint_is_mine());
    if (safepoint.has_workers)
        workers_run(phase, sizing_worker_count());
    else
        phase->task(0);
}

/* After the fence, a thread that is not seen to be running will see the caller's stores when it next does. */
void safepoint_await_polls(Thread *thread, uint32_t chores)
{
    if (thread)
        end_last_safepoint(thread);
    registry_lock(thread);
    for (uint32_t i = 0; chores && i < registry_thread_count(); i++)
        safepoint_arm_poll(registry_thread_at(i), chores);
    process_fence();
    ask_threads(thread, THREAD_RUNNING, POLL_ECHO);
    registry_unlock();
    if (thread)
        do_own_chores(thread);
}

SafepointTotals safepoint_totals(void)
{
    return (SafepointTotals){safepoint.count, safepoint.nanos, safepoint.reaching_nanos};
}

static void record_safepoint(void)
{
    int64_t now = os_uptime_nanos();
    safepoint.count++;
    safepoint.nanos += now - safepoint.began;
    safepoint.reaching_nanos += safepoint.reached - safepoint.began;
    log_line(LOG_SAFEPOINT, LOG_INFO,
             "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: %" PRId64
             " ns, At safepoint: %" PRId64 " ns, Total: %" PRId64 " ns",
             safepoint.cause, safepoint.began - safepoint.last_ended, safepoint.reached - safepoint.began,
             now - safepoint.reached, now - safepoint.began);
    safepoint.last_ended = now;
    TRACE(NULL, TRACE_SAFEPOINT_ENDED, .cause = safepoint.cause,
          .began = os_monotonic_nanos() - (now - safepoint.began));
}

void safepoint_end(void)
{
    ASSERT(safepoint_is_mine());
    record_safepoint();
    VECTOR_EACH (target, safepoint.asked)
        safepoint_disarm_poll(*target, POLL_SAFEPOINT);
    thread_must_stay_blocked = false;
    safepoint.ended++;
    safepoint.owner_pthread = 0;
    registry_unlock();
    if (safepoint.held)
        os_futex_wake(&safepoint.ended, INT_MAX);
}

void safepoint_begin_last(Thread *thread)
{
    safepoint_begin(thread, "Exit");
    thread_leave_java(thread, THREAD_IN_NATIVE);
    safepoint_arm_poll(thread, POLL_EXITING);
}

bool safepoint_is_mine(void)
{
    return pthread_equal(safepoint.owner_pthread, pthread_self());
}

static bool is_disturbed(const Thread *thread)
{
    return thread_must_stay_blocked || thread->poll & (POLL_SAFEPOINT | POLL_HANDSHAKE);
}

/* A thread that is on its way out of a stop also says that it is running for a moment, before it has looked
 * at its poll. So a requester already allows for that. */
bool safepoint_hold_off(Thread *thread)
{
    if (is_disturbed(thread))
        return false;
    thread->state = THREAD_RUNNING;
    bool was_dormant = atomic_exchange(&is_dormant[thread->id], false);
    if (!is_disturbed(thread))
        return true;
    /* A safepoint may have passed it by, and the interrupted obey_requests may have just looked for one. */
    if (was_dormant)
        is_dormant[thread->id] = true;
    return false;
}

void safepoint_stop_holding_off(Thread *thread, ThreadState found)
{
    if (thread->state == found)
        return;
    thread->state = found;
    if (thread->poll & POLL_AWAITED)
        wake_requesters(thread);
}

/* `ended` would not do: it advances only after the polls are disarmed, when threads may be running again. */
uint32_t safepoint_count(void)
{
    return (uint32_t)safepoint.count;
}

/* Runs the caller's request on the target's behalf, if the target is stopped. It leaves other requests alone:
 * THREAD_IN_NATIVE can be believed only after a fence that follows the request, and the caller knows that
 * only of its own. */
static bool serve_if_stopped(Thread *target, Handshake *request, bool has_fenced)
{
    pthread_mutex_lock(&target->poll_lock);
    ThreadState state = target->state;
    if (!request->is_done && (state == THREAD_BLOCKED || (state == THREAD_IN_NATIVE && has_fenced)))
        serve(target, request);
    pthread_mutex_unlock(&target->poll_lock);
    return request->is_done;
}

void safepoint_handshake(Thread *thread, Thread *target, HandshakeFunction *function, void *context)
{
    if (target == thread || safepoint_is_mine()) {
        function(target, context);
        return;
    }
    Handshake request = {.function = function, .context = context};
    pthread_mutex_lock(&target->poll_lock);
    request.next = target->handshakes;
    target->handshakes = &request;
    change_poll(target, POLL_HANDSHAKE, 0);
    pthread_mutex_unlock(&target->poll_lock);

    spin_while_running(target, POLL_HANDSHAKE);
    if (serve_if_stopped(target, &request, false))
        return;
    process_fence();
    for (uint32_t answers = expect_answer(target); !serve_if_stopped(target, &request, true);
         answers = expect_answer(target)) {
        thread_leave_java(thread, THREAD_BLOCKED);
        os_futex_wait(&target->answers, answers, OS_FOREVER);
        thread_enter_java(thread);
    }
}
