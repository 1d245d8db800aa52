/* gc/report.h: what every pause does at its start and its end: the log, the counters and the verifier.
 *
 * The caller holds world.lock, or for the first two functions the collection lock.
 */
#pragma once
#include "gc/embedder.h"
#include "gc/evacuation.h"
#include "gc/heap.h"

typedef enum ReportKind : uint8_t { REPORT_YOUNG, REPORT_MIXED, REPORT_REMARK, REPORT_FULL } ReportKind;

typedef struct Report {
    ReportKind kind;
    uint32_t id;
    const char *name;  /* Young (Normal) */
    const char *cause; /* NULL for a remark pause */
    int64_t start;
    RegionCensus before;
    HeapUsage usage_before;
} Report;

uint32_t report_next_id(void);
int64_t report_last_pause_end(void);

void report_start(void);
HeapUsage report_usage(void);
HeapCounters report_counters(void);
/* These two need no lock. */
size_t report_initial_size(HeapSpace space);
const char *report_current_cause(void);
/* The place in a ring for the totals of a series with that count. */
PauseTotals *report_history(PauseSeries series, uint64_t count);

Report report_begin(ReportKind kind, uint32_t id, const char *name, const char *cause);
void report_evacuation(const EvacuationResult *result);
void report_end(const Report *report);

void report_count_cycle(int64_t start);
void report_tenuring(unsigned age, size_t desired_survivor_size);

double report_millis(int64_t nanos);

static inline uint32_t census_humongous_count(const RegionCensus *census)
{
    return census->count[REGION_HUMONGOUS] + census->count[REGION_CONTINUATION];
}
