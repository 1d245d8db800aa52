#include "gc/budget.h"

#include "base/flags.h"
#include "base/os.h"
#include "gc/cost.h"
#include "gc/cycle.h"
#include "gc/sizing.h"

#include <math.h>

/* These two are chosen, not measured. */
static const double PLANNED_SHARE = 0.8;
static const double COMFORTABLE_SHARE = 0.05;
/* The same copying takes up to this much longer in one pause than in those before. */
static const double COPYING_SPREAD = 1.5;
/* For one worker, with objects of 24 bytes. Larger ones are cheaper. */
static const double SWEEP_NANOS_PER_BYTE = 0.25;
/* More than this many are taken to wait for memory. */
enum : unsigned { MOST_SWEEPERS = 16 };

double budget_goal_nanos(void)
{
    bool has_goal = flags.UseG1GC || flag_was_given(FLAG_MaxGCPauseMillis);
    return has_goal ? (double)flags.MaxGCPauseMillis * NANOS_PER_MILLI : INFINITY;
}

double budget_pause_nanos(void)
{
    return budget_goal_nanos() * PLANNED_SHARE;
}

double budget_comfortable_nanos(void)
{
    return budget_goal_nanos() * COMFORTABLE_SHARE;
}

static double sweep_nanos_per_byte(unsigned worker_count)
{
    return SWEEP_NANOS_PER_BYTE / MIN(cost_parallelism(worker_count), MOST_SWEEPERS);
}

/* If roots alone take all the time, the goal is out of reach, and a tiny eden would only multiply the pauses.
 * So the rest of a pause always gets a part of the time that they take. */
static double nanos_beside(double unavoidable_nanos, double all_nanos)
{
    return fmax(all_nanos - unavoidable_nanos, unavoidable_nanos / 4);
}

/* The factors leave a third, or two thirds, of a cycle's garbage as room for the next cycle to run in. */
size_t budget_bytes_to_free(void)
{
    return (size_t)((sizing_lacks_room_for_cycle() ? 3 : 1.5) * forecast.promoted);
}

/* The cost of old regions is foreseen least well, so it gets a margin too wherever the heap can wait. */
double budget_old_nanos(bool has_ample_room)
{
    double nanos = budget_pause_nanos() - forecast.fixed_nanos - forecast.scaling_nanos;
    return has_ample_room ? nanos / COPYING_SPREAD : nanos;
}

/* The larger eden is, the more it promotes, and the more old regions a mixed pause must collect. */
static double old_nanos_per_byte(void)
{
    bool is_mixed = candidates_remain() && !cycle_is_active() && forecast.eden > 0;
    return is_mixed ? candidates_nanos_to_free(budget_bytes_to_free()) / forecast.eden : 0;
}

/* The fixed part is only as fixed as eden is large enough to hold it. So an eden that could be copied whole
 * is never too large. */
static double eden_for_forecast(void)
{
    double nanos = nanos_beside(forecast.unavoidable_nanos, budget_pause_nanos());
    double old_nanos = old_nanos_per_byte();
    double beside_cards = fmax(nanos - cost_of_recent_dirty_cards(), nanos / 2);
    double if_all_survives = beside_cards / (COPYING_SPREAD * cost_of_copying(1) + old_nanos);
    if (forecast.eden == 0)
        return if_all_survives;
    nanos -= forecast.fixed_nanos - forecast.unavoidable_nanos;
    return fmax(nanos / (COPYING_SPREAD * forecast.scaling_nanos_per_byte + old_nanos), if_all_survives);
}

/* Half of the time is for copying, which finds out that the forecast was wrong. */
static double eden_for_surprise(unsigned worker_count)
{
    double nanos = fmax(budget_goal_nanos() - forecast.unavoidable_nanos, forecast.unavoidable_nanos);
    return nanos / 2 / sweep_nanos_per_byte(worker_count);
}

double budget_eden_limit(unsigned worker_count)
{
    return fmin(eden_for_forecast(), eden_for_surprise(worker_count));
}

/* Giving up promotes garbage, so lateness alone is no reason: the machine may be busy, or the roots many.
 * More must have survived than was forecast, copying must have taken as long as the sweep will, and so much
 * must be left that sweeping is the shorter way. */
CopyLimit budget_copy_limit(int64_t start, size_t young, size_t eden, unsigned worker_count)
{
    double sweep_nanos = (double)young * sweep_nanos_per_byte(worker_count);
    double copying_nanos = fmax(budget_pause_nanos() - sweep_nanos, sweep_nanos);
    if (copying_nanos >= (double)(INT64_MAX / 2))
        return (CopyLimit){0};
    size_t expected = (size_t)(forecast.survival * (double)eden);
    return (CopyLimit){.deadline = start + (int64_t)copying_nanos,
                       .least = expected + expected / 4 + MAX(young / 16, MB),
                       .most = young - young / 4};
}
