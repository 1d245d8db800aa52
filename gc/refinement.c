#include "gc/refinement.h"

#include "base/flags.h"
#include "base/os.h"
#include "gc/allocation.h"
#include "gc/budget.h"
#include "gc/cost.h"
#include "gc/cycle.h"
#include "gc/pacing.h"
#include "gc/pause.h"
#include "gc/refiner.h"
#include "gc/rescaling.h"
#include "gc/sizing.h"
#include "gc/world.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>

/* Between sweeps under -XX:+StressRefinement. This file's constants are chosen, not measured. */
#define STRESS_REST_NANOS (NANOS_PER_MILLI / 4)

/* Each pause adds this to the expected yield, so that a sweep is tried again now and then. */
static const double YIELD_RECOVERY = 0.02;

/* What mutators touch. The counts only ever grow. */
static struct {
    alignas(CACHE_LINE) _Atomic size_t dirtied;
    _Atomic size_t wake_at;  /* the value of `dirtied` at which the thread has work */
    _Atomic size_t pause_at; /* the one at which that work is a pause */
    _Atomic uint32_t is_called;
} shared = {.wake_at = SIZE_MAX, .pause_at = SIZE_MAX};

static struct {
    bool has_thread;
    size_t limit;    /* of pending cards */
    size_t examined; /* the part of shared.dirtied that a pause or a sweep has dealt with */
    size_t dirtied_before_pause;
    size_t held;
    size_t cleaned;
    double yield; /* the share of the cards that a sweep is expected to clean */

    bool may_sweep; /* if not, early pauses alone keep the goal */
    bool is_sweeping;
    CardSweep sweep;
    size_t dirtied_before_sweep;
    int64_t sweep_start;
    int64_t rest_end; /* no sweep begins before this */
} state = {.yield = 1};

/* Past the limit, the thread may be waiting for this very processor. */
void refinement_count_dirtied(size_t cards)
{
    size_t dirtied = atomic_fetch_add(&shared.dirtied, cards) + cards;
    if (dirtied < shared.wake_at)
        return;
    if (!shared.is_called && !atomic_exchange(&shared.is_called, true))
        os_futex_wake(&shared.is_called, 1);
    if (dirtied >= shared.pause_at)
        sched_yield();
}

double refinement_pending_nanos(void)
{
    return cost_of_cards(state.held + shared.dirtied - state.examined);
}

size_t refinement_cleaned_cards(void)
{
    return state.cleaned;
}

static size_t pause_threshold(void)
{
    return state.examined + state.limit - MIN(state.held, state.limit);
}

static size_t sweep_threshold(void)
{
    if (flags.StressRefinement)
        return 0;
    if (!state.may_sweep)
        return SIZE_MAX;
    size_t room = MAX(pause_threshold() - state.examined, state.limit / 4);
    return state.examined + (size_t)((double)room / 2 / state.yield);
}

static void publish_thresholds(bool is_rested)
{
    shared.pause_at = pause_threshold();
    shared.wake_at = MIN(pause_threshold(), is_rested ? sweep_threshold() : SIZE_MAX);
}

static void begin_sweep(void)
{
    state.is_sweeping = true;
    state.sweep = (CardSweep){0};
    state.dirtied_before_sweep = shared.dirtied;
    state.sweep_start = os_monotonic_nanos();
}

/* The sweep has met every card that was dirty when it began, which corrects the counts. Marking cannot run
 * beside a sweep, so it then gets as long as the sweep took. */
static void end_sweep(void)
{
    const CardSweep *sweep = &state.sweep;
    state.is_sweeping = false;
    state.examined = MAX(state.examined, state.dirtied_before_sweep);
    state.held = sweep->found_held + sweep->newly_held;
    state.yield =
        fmax((double)sweep->cleaned / (double)(sweep->cleaned + sweep->newly_held + 1), YIELD_RECOVERY);
    int64_t now = os_monotonic_nanos();
    int64_t rest = cycle_is_active() ? now - state.sweep_start : 0;
    state.rest_end = now + MAX(rest, flags.StressRefinement ? STRESS_REST_NANOS : 0);
}

static void advance_sweep(void)
{
    CardSweep before = state.sweep;
    bool is_complete = refiner_step(&state.sweep, MAX((unsigned)flags.ConcGCThreads, 1U));
    size_t cleaned = state.sweep.cleaned - before.cleaned;
    size_t held = state.sweep.newly_held - before.newly_held;
    state.examined = MIN(state.examined + cleaned + held, (size_t)shared.dirtied);
    state.held += held;
    state.cleaned += cleaned;
    if (is_complete)
        end_sweep();
}

/* If the heap has no room for a pause until the cycle ends, the mutators are made to wait for that as they
 * next allocate, and then run the pause themselves. */
static void pause_for_cards(void)
{
    if (pacing_must_stall(0)) {
        allocation_close_eden();
        state.limit += state.limit / 4;
        shared.pause_at = pause_threshold();
        return;
    }
    world_stop(NULL);
    if (rescaling_is_due(0))
        rescaling_try();
    pause_young(GC_CAUSE_DIRTY_CARDS);
    world_resume(NULL);
}

/* Does one piece of work, if there is any. */
static bool work(void)
{
    size_t dirtied = shared.dirtied;
    if (dirtied >= pause_threshold()) {
        pause_for_cards();
        return true;
    }
    if (!state.is_sweeping) {
        if (dirtied < sweep_threshold() || os_monotonic_nanos() < state.rest_end)
            return false;
        begin_sweep();
    }
    advance_sweep();
    shared.pause_at = pause_threshold();
    return true;
}

/* A report that comes between the last look at the count and the sleep sets is_called, and so ends the sleep.
 * One that came before the thresholds were lowered is made good by the next. */
static void *run(void *)
{
    for (;;) {
        world_take_collection_lock(NULL);
        while (work())
            if (world_collection_lock_is_wanted_by_mutator())
                world_yield_collection_lock();
        int64_t rest = state.rest_end - os_monotonic_nanos();
        publish_thresholds(rest <= 0);
        shared.is_called = false;
        world_release_collection_lock();
        os_futex_wait(&shared.is_called, false,
                      rest > 0                 ? rest
                      : flags.StressRefinement ? STRESS_REST_NANOS
                                               : OS_FOREVER);
    }
}

/* A sweep costs the mutators too, since they must dirty again what it cleans. So it is only for a program
 * that has just shown that it comes near the limit between two pauses, and in a heap where a pause cannot
 * afford most of the cards, so that few stores would find theirs dirty. An urgent cycle needs the time more.
 */
static bool sweeps_would_help(size_t dirtied)
{
    size_t all_cards = (regions.count - regions_free_count()) * regions.size / CARD_SIZE;
    return flags.G1UseConcRefinement && dirtied >= state.limit - state.limit / 8 &&
           state.limit < all_cards / 2 && !(cycle_is_active() && sizing_lacks_room_for_cycle());
}

/* Cards get at least half of the pause, since eden can shrink to make room. */
void refinement_restart(int64_t other_nanos)
{
    if (!flags.UseG1GC)
        return;
    size_t dirtied = shared.dirtied - state.dirtied_before_pause;
    double nanos = fmax(budget_pause_nanos() - (double)other_nanos, budget_pause_nanos() / 2);
    state.limit = cost_cards_within(nanos, dirtied) + CARDS_PER_REPORT;
    state.may_sweep = sweeps_would_help(dirtied);
    state.examined = state.dirtied_before_pause = shared.dirtied;
    state.held = 0;
    state.is_sweeping = false;
    state.yield = fmin(state.yield + YIELD_RECOVERY, 1);
    if (!state.has_thread && (flags.StressRefinement || sizing_old_size() / CARD_SIZE > state.limit))
        state.has_thread = workers_start_thread("GC Refiner", run);
    if (state.has_thread)
        publish_thresholds(true);
}

void refinement_follow_pause(void)
{
    if (state.has_thread)
        refiner_note_regions();
}
