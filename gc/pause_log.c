#include "gc/pause_log.h"

#include "base/log.h"
#include "base/os.h"
#include "gc/allocation.h"
#include "gc/refinement.h"
#include "gc/sizing.h"
#include "gc/world.h"

#include <sys/resource.h>

#define TITLE_FORMAT "%s%s%s%s"
#define TITLE(name, cause) name, (cause) ? " (" : "", (cause) ? (cause) : "", (cause) ? ")" : ""

/* What is noted at both ends of a pause, as far as it is logged. */
typedef struct Readings {
    MetadataUsage metadata;
    double user_seconds, system_seconds;
} Readings;

static struct {
    bool is_pending;
    bool has_evacuated;
    Report report;
    size_t refills;
    EvacuationResult result;
    int64_t end;
    RegionCensus census;
    HeapUsage usage;
    Readings before, after;
} noted;

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static Readings take_readings(void)
{
    Readings readings = {0};
    if (log_enabled(LOG_GC_METASPACE, LOG_INFO))
        readings.metadata = world.embedder->metadata_usage();
    struct rusage usage;
    if (log_enabled(LOG_GC_CPU, LOG_INFO) && getrusage(RUSAGE_SELF, &usage) == 0) {
        readings.user_seconds = seconds_of(usage.ru_utime);
        readings.system_seconds = seconds_of(usage.ru_stime);
    }
    return readings;
}

void pause_log_begin(const Report *report)
{
    pause_log_flush();
    log_line(LOG_GC_START, LOG_INFO, "GC(%u) Pause " TITLE_FORMAT, report->id,
             TITLE(report->name, report->cause));
    noted.has_evacuated = false;
    noted.refills = allocation_refill_count();
    noted.before = take_readings();
}

void pause_log_evacuation(const EvacuationResult *result)
{
    noted.has_evacuated = true;
    noted.result = *result;
}

void pause_log_end(const Report *report, int64_t end, const RegionCensus *census, const HeapUsage *usage)
{
    noted.is_pending = true;
    noted.report = *report;
    noted.end = end;
    noted.census = *census;
    noted.usage = *usage;
    noted.after = take_readings();
}

static void log_evacuation(uint32_t id, const EvacuationResult *result)
{
    log_line(LOG_GC_TASK, LOG_INFO, "GC(%u) Using %u workers of %ld for evacuation", id, result->workers_used,
             flags.ParallelGCThreads);
    size_t total = 0;
    for (int age = 1; age < AGE_LIMIT; age++) {
        total += result->age_bytes[age];
        if (result->age_bytes[age])
            log_line(LOG_GC_AGE, LOG_TRACE, "GC(%u) - age %3d: %10zu bytes, %10zu total", id, age,
                     result->age_bytes[age], total);
    }
    if (result->ran_out_of_room)
        log_line(LOG_GC, LOG_INFO, "GC(%u) To-space exhausted", id);
    log_line(LOG_GC_PHASES, LOG_INFO, "GC(%u)   Evacuate Collection Set: %.1fms", id,
             report_millis(result->trace_nanos));
    log_line(LOG_GC_PHASES, LOG_DEBUG,
             "GC(%u)     Cards: %zu, survived: %zuK, promoted: %zuK, old moved: %zuK", id,
             result->dirty_cards, total / KB, result->promoted / KB, result->copied[ROLE_FROM_OLD] / KB);
    static size_t refined_before;
    log_line(LOG_GC_PHASES, LOG_DEBUG,
             "GC(%u)     Dirty cards: %.1fms, after %zu were refined. Old regions: %.1fms, with %zu cards; "
             "%d are left",
             id, report_millis(result->card_nanos), refinement_cleaned_cards() - refined_before,
             report_millis(result->old_nanos), result->remembered_cards, candidates_next_rank());
    refined_before = refinement_cleaned_cards();
    if (result->in_place)
        log_line(LOG_GC_PHASES, LOG_INFO, "GC(%u)   Promote In Place (%s, %zuK): %.1fms", id,
                 result->gave_up ? "overdue" : "planned", result->in_place / KB,
                 report_millis(result->sweep_nanos));
    log_line(LOG_GC_PHASES, LOG_INFO, "GC(%u)   Other: %.1fms", id,
             report_millis(noted.end - noted.report.start - result->trace_nanos - result->sweep_nanos));
}

/* Log analysers know only this shape: used(committed) before and after, in all and for each part. */
static void log_metadata(uint32_t id, MetadataUsage before, MetadataUsage after)
{
#define CHANGE "%zuK(%zuK)->%zuK(%zuK)"
    log_line(LOG_GC_METASPACE, LOG_INFO, "GC(%u) Metaspace: " CHANGE " NonClass: " CHANGE " Class: " CHANGE,
             id, before.used / KB, before.committed / KB, after.used / KB, after.committed / KB,
             (before.used - before.class_used) / KB, (before.committed - before.class_committed) / KB,
             (after.used - after.class_used) / KB, (after.committed - after.class_committed) / KB,
             before.class_used / KB, before.class_committed / KB, after.class_used / KB,
             after.class_committed / KB);
#undef CHANGE
}

static void log_regions(const Report *report, const RegionCensus *after, const HeapUsage *usage)
{
    const RegionCensus *before = &report->before;
    uint32_t id = report->id;
    uint32_t eden_target = sizing_eden_regions();
    uint32_t survivor_target =
        MAX(after->count[REGION_SURVIVOR], eden_target / (uint32_t)flags.SurvivorRatio);
    log_line(LOG_GC_HEAP, LOG_INFO, "GC(%u) Eden regions: %u->%u(%u)", id, before->count[REGION_EDEN],
             after->count[REGION_EDEN], eden_target);
    log_line(LOG_GC_HEAP, LOG_INFO, "GC(%u) Survivor regions: %u->%u(%u)", id, before->count[REGION_SURVIVOR],
             after->count[REGION_SURVIVOR], survivor_target);
    log_line(LOG_GC_HEAP, LOG_INFO, "GC(%u) Old regions: %u->%u", id, before->count[REGION_OLD],
             after->count[REGION_OLD]);
    log_line(LOG_GC_HEAP, LOG_INFO, "GC(%u) Humongous regions: %u->%u", id, census_humongous_count(before),
             census_humongous_count(after));
    log_line(LOG_GC_HEAP, LOG_DEBUG, "GC(%u) Heap after GC: total %zuK, used %zuK, resident %zuK", id,
             usage->committed / KB, usage->used / KB, regions_resident_size() / KB);
    log_metadata(id, noted.before.metadata, noted.after.metadata);
}

void pause_log_flush(void)
{
    if (!noted.is_pending)
        return;
    noted.is_pending = false;
    const Report *report = &noted.report;
    if (report->kind != REPORT_REMARK && noted.refills)
        log_line(LOG_GC_PHASES, LOG_DEBUG, "GC(%u)   Allocated: %zuK in %zu refills", report->id,
                 report->before.used[REGION_EDEN] / KB, noted.refills);
    if (noted.has_evacuated)
        log_evacuation(report->id, &noted.result);
    if (report->kind != REPORT_REMARK)
        log_regions(report, &noted.census, &noted.usage);
    double millis = report_millis(noted.end - report->start);
    log_line(LOG_GC, LOG_INFO, "GC(%u) Pause " TITLE_FORMAT " %zuM->%zuM(%zuM) %.3fms", report->id,
             TITLE(report->name, report->cause), report->usage_before.used / MB, noted.usage.used / MB,
             noted.usage.committed / MB, millis);
    log_line(LOG_GC_CPU, LOG_INFO, "GC(%u) User=%.2fs Sys=%.2fs Real=%.2fs", report->id,
             noted.after.user_seconds - noted.before.user_seconds,
             noted.after.system_seconds - noted.before.system_seconds, millis / 1000);
}
