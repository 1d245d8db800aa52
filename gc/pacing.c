#include "gc/pacing.h"

#include "base/log.h"
#include "base/os.h"
#include "gc/allocation.h"
#include "gc/budget.h"
#include "gc/cycle.h"
#include "gc/report.h"
#include "gc/rescaling.h"
#include "gc/sizing.h"

#include <math.h>

/* In less, the cycle's helpers would hardly have started. Chosen, not measured. */
#define LEAST_WAIT_NANOS NANOS_PER_MILLI

static struct {
    _Atomic uint32_t next_stop; /* in regions of eden, or UINT32_MAX */
    uint32_t stop_count, stops_passed;
    int64_t wait_nanos; /* at each */
    int64_t wait_start; /* when the first mutator came to the next stop, or 0 */
    uint64_t serial;    /* of the next stop */
} pacing = {.next_stop = UINT32_MAX};

static void place_next_stop(void)
{
    uint32_t place = sizing_eden_regions() * (pacing.stops_passed + 1) / (pacing.stop_count + 1);
    pacing.next_stop = pacing.stops_passed < pacing.stop_count ? place : UINT32_MAX;
    pacing.wait_start = 0;
    pacing.serial++;
}

/* Waits are of a comfortable length if eden has regions enough for that many stops. */
void pacing_plan(void)
{
    double nanos = cycle_is_active() ? sizing_delay_for_cycle(cycle_age()) : 0;
    double wanted_count = round(nanos / fmax(budget_comfortable_nanos(), LEAST_WAIT_NANOS));
    pacing.stop_count = (uint32_t)fmin(wanted_count, sizing_eden_regions() - 1);
    pacing.stops_passed = 0;
    pacing.wait_nanos = (int64_t)fmin(nanos / MAX(pacing.stop_count, 1U), budget_pause_nanos());
    place_next_stop();
}

uint32_t pacing_eden_budget(void)
{
    return MIN((uint32_t)pacing.next_stop, sizing_eden_regions());
}

static void log_stall(int64_t start)
{
    log_line(LOG_GC, LOG_INFO, "Allocation Stall %.3fms", report_millis(os_monotonic_nanos() - start));
}

/* All who come to a stop leave it at the same time, and the first to leave opens it. */
static void wait_at_stop(Mutator *mutator)
{
    uint64_t serial = pacing.serial;
    int64_t start = pacing.wait_start = pacing.wait_start ?: os_monotonic_nanos();
    bool has_waited = false;
    while (pacing.serial == serial && cycle_is_active()) {
        int64_t left = start + pacing.wait_nanos - os_monotonic_nanos();
        if (left <= 0)
            break;
        cycle_await_phase(mutator, left);
        has_waited = true;
    }
    if (pacing.serial != serial)
        return;
    if (has_waited)
        log_stall(start);
    forecast_skip(os_monotonic_nanos() - start);
    pacing.stops_passed++;
    place_next_stop();
}

/* With so little free, a pause might have nowhere to copy to, and a full collection would throw the cycle's
 * work away. Waiting for the cycle to find garbage is the lesser evil. */
bool pacing_must_stall(size_t size)
{
    return cycle_is_active() && (sizing_is_short_of_room(size) || rescaling_is_urgent(size));
}

bool pacing_wait(Mutator *mutator, size_t size)
{
    if (allocation_region_count() >= pacing.next_stop) {
        wait_at_stop(mutator);
        return true;
    }
    if (!pacing_must_stall(size))
        return false;
    int64_t start = os_monotonic_nanos();
    uint32_t cycle = cycle_next_number();
    while (pacing_must_stall(size) && cycle_next_number() == cycle)
        cycle_await_phase(mutator, OS_FOREVER);
    log_stall(start);
    return true;
}
