#include "gc/workers.h"

#include "base/flags.h"
#include "base/os.h"
#include "base/os_thread.h"
#include "gc/account.h"
#include "gc/claim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A helper takes time to wake, and makes every forwarding atomic. A single one repays that only in a phase
 * with more work than this. With more helpers to share it the threshold falls, down to WORK_FOR_EACH_HELPER.
 */
#define WORK_FOR_SOLE_HELPER (2 * NANOS_PER_MILLI)
/* About twice what waking a thread takes. */
#define WORK_FOR_EACH_HELPER (100 * NANOS_PER_MICRO)
/* For one that stands by, and so need not be woken. */
#define WORK_FOR_WAKEFUL_HELPER (20 * NANOS_PER_MICRO)
/* A phase that starts this soon after helpers have worked belongs to a long pause. */
#define SAME_PAUSE_NANOS NANOS_PER_MILLI
/* More than the leader usually takes between two phases of a pause. */
#define STAND_BY_NANOS (200 * NANOS_PER_MICRO)
/* Work usually turns up sooner than a sleeper could be woken. Yielding instead of spinning would hand a busy
 * machine's processor away for a whole time slice. These times are chosen, not measured. */
#define SPIN_NANOS (30 * NANOS_PER_MICRO)

/* One word, so that a helper takes an invitation and is counted in one step. */
typedef struct Attendance {
    alignas(uint64_t) uint32_t invitations; /* not yet taken */
    uint32_t present;
} Attendance;

typedef struct Seat {
    alignas(CACHE_LINE) _Atomic bool is_taken;
} Seat;

bool workers_are_invited;

static struct {
    alignas(CACHE_LINE) _Atomic Attendance attendance;
    _Atomic unsigned wanted; /* helpers */
    _Atomic unsigned seen;

    alignas(CACHE_LINE) _Atomic uint32_t invitation_bell;
    _Atomic uint32_t departure_bell;
    _Atomic bool leader_sleeps;
    _Atomic unsigned sleeping;
    _Atomic unsigned spinning;
    _Atomic unsigned standing_by; /* those of them that spin for an invitation */
    _Atomic int alerts;           /* how many more are to be woken to stand by; may fall below 0 */
    _Atomic unsigned thread_count;
    _Atomic int64_t work; /* nanoseconds for which the workers that have left the phase were not idle */

    /* Only the leader writes these. */
    alignas(CACHE_LINE) WorkerPhase *phase;
    Seat *seats;
    _Atomic unsigned spin_limit;
    unsigned helper_limit;
    bool is_alone;                /* in this pause, under -XX:+AlternateGCWorkers */
    _Atomic int leader_processor; /* -1 if some workers must share one anyway */
    _Atomic bool is_in_pause;
    unsigned needed; /* the most helpers that a phase of the last pause, or of this one, had the work for */
    int64_t start;
    int64_t threshold;
    int64_t last_help_end;
} pool;

static thread_local struct {
    unsigned number;
    bool is_leader;
    int64_t work; /* less the present time, while it is not idle */
} self;

void *workers_allocate(size_t size)
{
    size *= (size_t)flags.ParallelGCThreads;
    void *workers = aligned_alloc(CACHE_LINE, align_up(size, CACHE_LINE));
    REQUIRE(workers);
    return memset(workers, 0, size);
}

bool workers_start_thread(const char *name, void *(*run)(void *))
{
    return os_thread_start(OS_THREAD_INTERNAL, name, MB, run, NULL) == 0;
}

unsigned workers_self(void)
{
    return self.number;
}

unsigned workers_seen(void)
{
    return pool.seen;
}

void workers_set_idle(bool is_idle)
{
    self.work += is_idle ? os_monotonic_nanos() : -os_monotonic_nanos();
    account_set_busy(self.number, !is_idle);
}

static bool spin_for(int64_t nanos, bool (*is_over)(void *context), void *context)
{
    if (is_over(context))
        return true;
    bool has_come = false;
    bool is_helper = self.number > 0;
    if ((is_helper ? pool.spinning++ : 0) < pool.spin_limit)
        for (int64_t end = os_monotonic_nanos() + nanos; !has_come && os_monotonic_nanos() < end;)
            has_come = is_over(context);
    if (is_helper)
        pool.spinning--;
    return has_come;
}

bool workers_spin(bool (*is_over)(void *context), void *context)
{
    return spin_for(SPIN_NANOS, is_over, context);
}

static void run_task(void)
{
    self.work = -os_monotonic_nanos();
    claim_enter();
    pool.phase->task(self.number);
    claim_leave();
    pool.work += self.work + os_monotonic_nanos();
}

static void *help(void *);

/* Wakes or starts one thread. Each that comes does this twice more, so that 64 are there after six wake-ups
 * and the leader pays for one. */
static void fetch_helper(void)
{
    if (pool.standing_by >= atomic_load(&pool.attendance).invitations)
        return; /* each of them looks for one before it sleeps */
    pool.invitation_bell++;
    if (pool.sleeping) {
        os_futex_wake(&pool.invitation_bell, 1);
        return;
    }
    unsigned count = pool.thread_count;
    if (count < pool.wanted && atomic_compare_exchange_strong(&pool.thread_count, &count, count + 1)) {
        char name[32];
        (void)snprintf(name, sizeof name, "GC Thread#%u", count);
        workers_start_thread(name, help);
    }
}

static bool take_invitation(void *)
{
    for (Attendance old = pool.attendance; old.invitations;)
        if (atomic_compare_exchange_weak(&pool.attendance, &old,
                                         ((Attendance){old.invitations - 1, old.present + 1})))
            return true;
    return false;
}

/* With no processor idle, Linux tends to wake a thread on the waker's, where it is of no help. */
static void leave_leaders_processor(void)
{
    os_thread_leave_processor(pool.leader_processor);
}

static bool is_invited_or_released(void *)
{
    return atomic_load(&pool.attendance).invitations || !pool.is_in_pause;
}

/* Spins for an invitation. The end of a pause ends that at once, since the program wants the processor. */
static bool stand_by(void)
{
    if (!pool.is_in_pause)
        return workers_spin(take_invitation, NULL);
    pool.standing_by++;
    spin_for(STAND_BY_NANOS, is_invited_or_released, NULL);
    pool.standing_by--;
    return take_invitation(NULL);
}

static void alert_helper(void)
{
    if (atomic_fetch_sub(&pool.alerts, 1) > 0) {
        pool.invitation_bell++;
        os_futex_wake(&pool.invitation_bell, 1);
    }
}

static void await_invitation(void)
{
    while (!stand_by()) {
        pool.sleeping++;
        uint32_t bell = pool.invitation_bell;
        bool is_invited = take_invitation(NULL);
        if (!is_invited)
            os_futex_wait(&pool.invitation_bell, bell, OS_FOREVER);
        pool.sleeping--;
        if (is_invited)
            return;
        leave_leaders_processor();
        alert_helper();
        alert_helper();
    }
}

/* The lowest that is free. There is one for each helper that is present. */
static unsigned take_seat(void)
{
    unsigned number = 1;
    while (pool.seats[number].is_taken || atomic_exchange(&pool.seats[number].is_taken, true))
        number = number % pool.helper_limit + 1;
    for (unsigned seen = pool.seen; seen <= number;)
        if (atomic_compare_exchange_weak(&pool.seen, &seen, number + 1))
            break;
    return number;
}

/* A worker that leaves has found nothing to do, so it also withdraws the invitations. */
static Attendance depart(unsigned helper_count)
{
    Attendance old = pool.attendance;
    while (
        !atomic_compare_exchange_weak(&pool.attendance, &old, ((Attendance){0, old.present - helper_count})))
        continue;
    return old;
}

static void *help(void *)
{
    os_thread_ask_for_prompt_wakeups();
    for (self.number = 1;;) { /* any but the leader's, until it has a seat */
        await_invitation();
        self.number = take_seat();
        leave_leaders_processor();
        account_set_busy(self.number, true);
        for (unsigned i = 0; i < 2 && i < atomic_load(&pool.attendance).invitations; i++)
            fetch_helper();
        run_task();
        account_set_busy(self.number, false);
        pool.seats[self.number].is_taken = false;
        if (depart(1).present == 1 && pool.leader_sleeps) {
            pool.departure_bell++;
            os_futex_wake(&pool.departure_bell, 1);
        }
    }
}

/* Adds up to `count` invitations, as far as fewer helpers than are wanted are present or on their way. */
static void invite(unsigned count)
{
    Attendance old = pool.attendance;
    for (unsigned wanted; old.invitations + old.present < (wanted = pool.wanted);) {
        Attendance new = {MIN(old.invitations + count, wanted - old.present), old.present};
        if (atomic_compare_exchange_weak(&pool.attendance, &old, new)) {
            fetch_helper();
            return;
        }
    }
}

void workers_recall(void)
{
    invite(1);
}

/* The processors are counted once, since that may read files. */
static void note_leader(unsigned helper_count)
{
    static unsigned processor_count;
    processor_count = processor_count ?: (unsigned)os_processor_count();
    pool.spin_limit = processor_count / 2;
    pool.leader_processor = helper_count < processor_count ? os_thread_processor() : -1;
}

static unsigned helpers_worth_waking(int64_t work, int64_t threshold)
{
    return work < threshold ? 0 : (unsigned)MIN(work / WORK_FOR_EACH_HELPER, (int64_t)pool.helper_limit);
}

static void invite_for(int64_t work)
{
    unsigned wakeful = (unsigned)MIN(work / WORK_FOR_WAKEFUL_HELPER, (int64_t)pool.standing_by);
    unsigned wanted = MAX(helpers_worth_waking(work, pool.threshold), MIN(wakeful, pool.helper_limit));
    if (wanted <= pool.wanted)
        return;
    if (!workers_are_invited) {
        pool.seats = pool.seats ? pool.seats : workers_allocate(sizeof(Seat));
        note_leader(pool.helper_limit);
        workers_are_invited = true;
    }
    invite(wanted - atomic_exchange(&pool.wanted, wanted));
}

/* A phase is taken to have as much work ahead as it has behind. */
void workers_poll(void)
{
    if (self.is_leader && pool.wanted < pool.helper_limit)
        invite_for((os_monotonic_nanos() - pool.start) * (atomic_load(&pool.attendance).present + 1));
}

/* A helper that is present may recall another, so this withdraws invitations until none is present. */
static bool have_all_left(void *)
{
    Attendance attendance = pool.attendance;
    return (attendance.invitations ? depart(0) : attendance).present == 0;
}

static void dismiss_helpers(void)
{
    pool.wanted = 0;
    workers_set_idle(true);
    if (!workers_spin(have_all_left, NULL)) {
        pool.leader_sleeps = true;
        for (uint32_t bell = pool.departure_bell; !have_all_left(NULL); bell = pool.departure_bell)
            os_futex_wait(&pool.departure_bell, bell, OS_FOREVER);
        pool.leader_sleeps = false;
    }
    workers_set_idle(false);
    workers_are_invited = false;
    pool.last_help_end = os_monotonic_nanos();
}

/* For the first phase of a pause that wakes helpers. */
static int64_t first_threshold(void)
{
    return flag_was_given(FLAG_ParallelGCThreads) ? WORK_FOR_EACH_HELPER
                                                  : WORK_FOR_SOLE_HELPER / MAX(pool.helper_limit, 1U);
}

static int64_t choose_threshold(void)
{
    return pool.start - pool.last_help_end < SAME_PAUSE_NANOS ? WORK_FOR_EACH_HELPER : first_threshold();
}

/* Pauses alternate in the Thue-Morse sequence, which keeps step with no rhythm of the program's. */
void workers_begin_pause(void)
{
    static unsigned pauses;
    pool.is_alone = flags.AlternateGCWorkers && __builtin_parity(pauses++);
}

void workers_alert(void)
{
    if (pool.is_alone || pool.is_in_pause)
        return;
    pool.is_in_pause = true;
    if (pool.needed) {
        note_leader(pool.needed);
        pool.alerts = (int)MIN(pool.needed, (unsigned)pool.spin_limit);
        alert_helper();
    }
    pool.needed = 0;
}

void workers_end_pause(void)
{
    if (pool.is_alone)
        account_note("No helpers were called");
    pool.is_in_pause = pool.is_alone = false;
    pool.alerts = 0;
}

void workers_run(WorkerPhase *phase, unsigned worker_count)
{
    ASSERT(!self.is_leader && worker_count >= 1 && worker_count <= flags.ParallelGCThreads);
    const char *step = account_step(phase->name);
    pool.phase = phase;
    pool.helper_limit = pool.is_alone ? 0 : worker_count - 1;
    pool.start = os_monotonic_nanos();
    pool.threshold = choose_threshold();
    pool.work = 0;
    pool.seen = 1;
    claim_reset();
    self.is_leader = true;
    invite_for(phase->is_long || !flags.UseDynamicNumberOfGCThreads ? INT64_MAX : phase->foreseen_work);
    run_task();
    self.is_leader = false;
    if (workers_are_invited)
        dismiss_helpers();
    if (pool.is_in_pause)
        pool.needed = MAX(pool.needed, helpers_worth_waking(pool.work, first_threshold()));
    /* Helpers that were not needed cost less than those that come late, so the forecast falls slowly. */
    phase->foreseen_work = MAX(pool.work, phase->foreseen_work / 2);
    account_step(step);
}
