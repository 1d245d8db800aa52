#include "gc/report.h"

#include "base/log.h"
#include "base/options.h"
#include "base/os.h"
#include "gc/account.h"
#include "gc/pause_log.h"
#include "gc/sizing.h"
#include "gc/verifier.h"
#include "gc/world.h"

#include <string.h>

static HeapCounters counters;
static HeapUsage initial_usage;
static _Atomic(const char *) current_cause;
static uint32_t next_id;
static int64_t last_pause_end;

uint32_t report_next_id(void)
{
    return next_id++;
}

int64_t report_last_pause_end(void)
{
    return last_pause_end;
}

double report_millis(int64_t nanos)
{
    return (double)nanos / NANOS_PER_MILLI;
}

void report_start(void)
{
    counters.last_whole_trace = last_pause_end = os_monotonic_nanos();
    counters.tenuring_age = (unsigned)flags.MaxTenuringThreshold;
    initial_usage = report_usage();
    log_line(LOG_GC, LOG_INFO, "Using %s",
             flags.UseG1GC         ? "G1"
             : flags.UseParallelGC ? "Parallel"
                                   : "Serial");
    const char *encoding = object_ref_encoding.base    ? "Non-zero based"
                           : object_ref_encoding.shift ? "Zero based"
                                                       : "32-bit";
    if (!REFS_ARE_WIDE)
        options_set_property("java.vm.compressedOopsMode", encoding);
    log_close_topic(LOG_GC_INIT); /* to later selections */
    if (!log_enabled(LOG_GC_INIT, LOG_INFO))
        return;
    log_line(LOG_GC_INIT, LOG_INFO, "CPUs: %d available", os_processor_count());
    log_line(LOG_GC_INIT, LOG_INFO, "Memory: %zuM", os_memory_size() / MB);
    if (REFS_ARE_WIDE)
        log_line(LOG_GC_INIT, LOG_INFO, "Compressed Oops: Disabled");
    else
        log_line(LOG_GC_INIT, LOG_INFO, "Compressed Oops: Enabled (%s)", encoding);
    log_line(LOG_GC_INIT, LOG_INFO, "Heap Region Size: %zuM", regions.size / MB);
    log_line(LOG_GC_INIT, LOG_INFO, "Heap Min Capacity: %zuM", flags.MinHeapSize / MB);
    log_line(LOG_GC_INIT, LOG_INFO, "Heap Initial Capacity: %zuM", flags.InitialHeapSize / MB);
    log_line(LOG_GC_INIT, LOG_INFO, "Heap Max Capacity: %zuM", flags.MaxHeapSize / MB);
    log_line(LOG_GC_INIT, LOG_INFO, "Pre-touch: %s", flags.AlwaysPreTouch ? "Enabled" : "Disabled");
    log_line(LOG_GC_INIT, LOG_INFO, "Parallel Workers: %ld", flags.ParallelGCThreads);
    log_line(LOG_GC_INIT, LOG_INFO, "Concurrent Workers: %ld", flags.ConcGCThreads);
}

/* Eden counts as committed up to its planned size, and the old generation has the rest of the capacity. */
static HeapUsage usage_of(const RegionCensus *census)
{
    HeapUsage usage = {.committed = sizing_capacity(), .max = flags.MaxHeapSize};
    size_t old_count = census->count[REGION_OLD] + census_humongous_count(census);
    size_t survivor = census->count[REGION_SURVIVOR] * regions.size;
    size_t eden = MAX(census->count[REGION_EDEN], sizing_eden_regions()) * regions.size;
    eden = MIN(eden, usage.committed - old_count * regions.size - survivor);
    usage.space_used[SPACE_EDEN] = census->used[REGION_EDEN];
    usage.space_used[SPACE_SURVIVOR] = census->used[REGION_SURVIVOR];
    usage.space_used[SPACE_OLD] = census->used[REGION_OLD] + census_humongous_count(census) * regions.size;
    usage.space_committed[SPACE_EDEN] = eden;
    usage.space_committed[SPACE_SURVIVOR] = survivor;
    usage.space_committed[SPACE_OLD] = usage.committed - eden - survivor;
    for (int space = 0; space < SPACE_COUNT; space++)
        usage.used += usage.space_used[space];
    return usage;
}

HeapUsage report_usage(void)
{
    RegionCensus census = regions_census();
    return usage_of(&census);
}

HeapCounters report_counters(void)
{
    return counters;
}

size_t report_initial_size(HeapSpace space)
{
    return initial_usage.space_committed[space];
}

const char *report_current_cause(void)
{
    return current_cause;
}

PauseTotals *report_history(PauseSeries series, uint64_t count)
{
    static PauseTotals rings[SERIES_COUNT][HEAP_PAUSES_REMEMBERED];
    return &rings[series][count % HEAP_PAUSES_REMEMBERED];
}

static HeapPause describe(const Report *report)
{
    return (HeapPause){.id = report->id,
                       .series = report->kind == REPORT_FULL     ? SERIES_FULL
                                 : report->kind == REPORT_REMARK ? SERIES_REMARK
                                                                 : SERIES_YOUNG,
                       .is_mixed = report->kind == REPORT_MIXED,
                       .name = report->name,
                       .cause = report->cause,
                       .start = report->start,
                       .before = report->usage_before};
}

Report report_begin(ReportKind kind, uint32_t id, const char *name, const char *cause)
{
    Report report = {.kind = kind, .id = id, .name = name, .cause = cause};
    pause_log_begin(&report);
    current_cause = cause;
    account_name(id);
    if (flags.VerifyBeforeGC)
        verifier_run("before", id);
    report.start = os_monotonic_nanos();
    report.before = regions_census();
    report.usage_before = usage_of(&report.before);
    HeapPause pause = describe(&report);
    world.embedder->begin_pause(&pause);
    return report;
}

void report_evacuation(const EvacuationResult *result)
{
    static_assert(sizeof counters.survivor_bytes == sizeof result->age_bytes);
    memcpy(counters.survivor_bytes, result->age_bytes, sizeof result->age_bytes);
    pause_log_evacuation(result);
}

static void count_pause(PauseTotals *totals, const Report *report, const HeapUsage *after)
{
    totals->count++;
    totals->nanos += last_pause_end - report->start;
    totals->last_start = report->start;
    totals->last_end = last_pause_end;
    totals->last_cause = report->cause;
    totals->last_before = report->usage_before;
    totals->last_after = *after;
}

void report_end(const Report *report)
{
    RegionCensus census = regions_census();
    HeapUsage after = usage_of(&census);
    last_pause_end = os_monotonic_nanos();
    if (report->kind == REPORT_MIXED)
        count_pause(&counters.mixed, report, &after);
    if (report->kind == REPORT_REMARK) {
        count_pause(&counters.remark, report, &after);
        *report_history(SERIES_REMARK, counters.remark.count) = counters.remark;
    } else {
        PauseTotals *totals = report->kind == REPORT_FULL ? &counters.full : &counters.young;
        count_pause(totals, report, &after);
        *report_history(report->kind == REPORT_FULL ? SERIES_FULL : SERIES_YOUNG, totals->count) = *totals;
    }
    if (report->kind == REPORT_FULL) {
        counters.last_whole_trace = last_pause_end;
        memset(counters.survivor_bytes, 0, sizeof counters.survivor_bytes);
    }
    pause_log_end(report, last_pause_end, &census, &after);
    if (flags.VerifyAfterGC) {
        pause_log_flush();
        verifier_run("after", report->id);
    }
    HeapPause pause = describe(report);
    pause.end = last_pause_end;
    pause.after = after;
    pause.tenuring_age = counters.tenuring_age;
    world.embedder->end_pause(&pause);
    current_cause = NULL;
}

void report_tenuring(unsigned age, size_t desired_survivor_size)
{
    counters.tenuring_age = age;
    counters.desired_survivor_size = desired_survivor_size;
    log_line(LOG_GC_AGE, LOG_DEBUG, "Desired survivor size %zu bytes, new threshold %u (max threshold %ld)",
             desired_survivor_size, age, flags.MaxTenuringThreshold);
}

void report_count_cycle(int64_t start)
{
    counters.marking_cycles++;
    counters.last_whole_trace = start;
}
