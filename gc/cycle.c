#include "gc/cycle.h"

#include "base/log.h"
#include "base/os.h"
#include "gc/metadata.h"
#include "gc/pause.h"
#include "gc/report.h"
#include "gc/scrub.h"
#include "gc/sizing.h"
#include "gc/workers.h"
#include "gc/world.h"

typedef enum Phase : uint8_t { PHASE_IDLE, PHASE_MARKING, PHASE_SCRUBBING } Phase;

/* A remark pause that has marked for this long gives up, and marking goes on concurrently. The last attempt
 * has no limit, so that a busy mutator cannot put off the end for ever. Both are chosen, not measured. */
#define REMARK_NANOS (2 * NANOS_PER_MILLI)
enum { REMARK_ATTEMPTS = 4 };

/* Free regions go back to the system after this long without a pause. Any sooner, and a program that only
 * rests would have to fault them in again. Chosen, not measured. */
#define IDLE_NANOS (5 * NANOS_PER_SECOND)

static struct {
    Phase phase;
    bool has_thread;
    bool is_awaited;
    _Atomic uint32_t begun;
    _Atomic uint32_t ended;
    uint32_t log_id;
    unsigned remark_attempts;
    int64_t start;
    int64_t phase_start;
    int64_t remark_deadline;
    /* The size of the old generation once all candidates have been collected. */
    size_t retained;
} cycle;

bool cycle_is_active(void)
{
    return cycle.phase != PHASE_IDLE;
}

uint32_t cycle_next_number(void)
{
    return cycle.begun + 1;
}

static void begin_phase(Phase phase, const char *name)
{
    cycle.phase = phase;
    cycle.phase_start = os_monotonic_nanos();
    log_line(LOG_GC_MARKING, LOG_INFO, "GC(%u) Concurrent %s", cycle.log_id, name);
}

static void end_phase(const char *name)
{
    log_line(LOG_GC_MARKING, LOG_INFO, "GC(%u) Concurrent %s %.3fms", cycle.log_id, name,
             report_millis(os_monotonic_nanos() - cycle.phase_start));
}

void cycle_begin(void)
{
    mark_begin();
    cycle.is_awaited = false;
    cycle.phase = PHASE_MARKING;
    cycle.start = os_monotonic_nanos();
    cycle.phase_start = 0;
    cycle.remark_attempts = 0;
    cycle.log_id = report_next_id();
    cycle.begun++;
    os_futex_wake(&cycle.begun, 1);
}

static void end_cycle(void)
{
    mark_clear();
    cycle.phase = PHASE_IDLE;
    log_line(LOG_GC, LOG_INFO, "GC(%u) Concurrent Mark Cycle %.3fms", cycle.log_id,
             report_millis(os_monotonic_nanos() - cycle.start));
    cycle.ended = cycle.begun;
    os_futex_wake(&cycle.ended, INT32_MAX);
}

void cycle_abandon(void)
{
    if (!cycle_is_active())
        return;
    log_line(LOG_GC_MARKING, LOG_INFO, "GC(%u) Concurrent Mark Abort", cycle.log_id);
    mark_release_mutators();
    scrub_abandon();
    end_cycle();
}

/* Once a mutator waits for the cycle, its processor is free, and the cycle takes as many workers as a pause
 * would. */
static unsigned concurrent_worker_count(void)
{
    return MAX((unsigned)flags.ConcGCThreads, cycle.is_awaited ? sizing_worker_count() : 1);
}

void cycle_await(Mutator *mutator, uint32_t number)
{
    cycle.is_awaited = true;
    world_release_collection_lock();
    world.embedder->begin_wait(mutator);
    for (uint32_t ended; (int32_t)((ended = cycle.ended) - number) < 0;)
        os_futex_wait(&cycle.ended, ended, OS_FOREVER);
    world.embedder->end_wait(mutator);
}

static void free_dead_regions(void)
{
    EACH_REGION (region) {
        bool is_judged = region->kind == REGION_OLD || region->kind == REGION_HUMONGOUS;
        if (is_judged && region->live_bytes == 0 && !region->pins) {
            region_poison(region->bottom, region->top);
            mark_forget(region);
            region_free(region);
        }
    }
}

/* The rest of the remark pause. Weak roots and class roots are cleared only after reference processing, which
 * may revive objects for their finalizers. */
static void finish_marking(unsigned worker_count)
{
    mark_finish_code(worker_count);
    mark_finish(worker_count);
    mark_release_mutators();
    world.embedder->visit_weak_roots(&mark_test);
    world.embedder->visit_class_roots(&mark_test);
    metadata_unload();
    evacuation_forget_regions();
    free_dead_regions();
    cycle.retained = sizing_old_size() - candidates_choose(sizing_group_live_limit());
    scrub_begin();
}

static bool remark_is_overdue(void)
{
    return os_monotonic_nanos() > cycle.remark_deadline;
}

/* Says whether marking has finished. */
static bool remark(void)
{
    world_stop(NULL);
    Report report = report_begin(REPORT_REMARK, cycle.log_id, "Remark", NULL);
    cycle.remark_deadline = report.start + REMARK_NANOS;
    unsigned worker_count = sizing_worker_count();
    bool has_finished =
        mark_catch_up(worker_count, ++cycle.remark_attempts < REMARK_ATTEMPTS ? remark_is_overdue : NULL);
    if (has_finished)
        finish_marking(worker_count);
    report_end(&report);
    world_resume(NULL);
    return has_finished;
}

static void mark_some(void)
{
    if (!cycle.phase_start) {
        log_line(LOG_GC, LOG_INFO, "GC(%u) Concurrent Mark Cycle", cycle.log_id);
        begin_phase(PHASE_MARKING, "Mark");
    }
    if (mark_drain(concurrent_worker_count(), world_collection_lock_is_wanted) && remark()) {
        end_phase("Mark");
        begin_phase(PHASE_SCRUBBING, "Rebuild Remembered Sets");
    }
}

static void scrub_and_finish(void)
{
    if (!scrub_some(concurrent_worker_count(), world_collection_lock_is_wanted))
        return;
    end_phase("Rebuild Remembered Sets");
    pthread_mutex_lock(&world.lock);
    sizing_record_whole_trace(cycle.retained, os_monotonic_nanos() - cycle.start);
    report_count_cycle(cycle.start);
    size_t needed = sizing_expected_size();
    pthread_mutex_unlock(&world.lock);
    if (!candidates_remain())
        regions_trim(needed);
    end_cycle();
}

/* Returns how long to sleep before looking again. */
static int64_t use_idle_time(void)
{
    int64_t idle = os_monotonic_nanos() - report_last_pause_end();
    int64_t period = MIN(flags.G1PeriodicGCInterval, (int64_t)INT32_MAX) * NANOS_PER_MILLI;
    if (idle >= IDLE_NANOS)
        regions_trim(flags.MinHeapSize);
    if (!period || !flags.UseG1GC)
        return IDLE_NANOS;
    if (idle >= period) {
        world_stop(NULL);
        pause_start_cycle(GC_CAUSE_PERIODIC);
        world_resume(NULL);
    }
    return MIN(IDLE_NANOS, period - idle % period);
}

/* The marking thread. It holds the collection lock while it works, and each step returns early when a mutator
 * wants that lock. The step is then resumed, unless the mutator's pause has abandoned the cycle. */
static void *run(void *)
{
    for (;;) {
        world_take_collection_lock(NULL);
        for (; cycle_is_active(); world_yield_collection_lock()) {
            if (cycle.phase == PHASE_MARKING)
                mark_some();
            else
                scrub_and_finish();
        }
        uint32_t begun = cycle.begun;
        int64_t nanos = use_idle_time();
        world_release_collection_lock();
        os_futex_wait(&cycle.begun, begun, nanos);
    }
}

bool cycle_start_thread(void)
{
    cycle.has_thread = cycle.has_thread || workers_start_thread("GC Marker", run);
    return cycle.has_thread;
}
