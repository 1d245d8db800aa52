/* tools/measure/run.h: a way to run the program, and what its runs measured. All of it lives until exit. */
#pragma once
#include "jit/explain/activity.h"
#include "tools/measure/jvm.h"
#include "tools/measure/statistics.h"

#include <glib.h>

// clang-format off
/* name, key in JSON, title. Only a service has the last four. */
#define FIGURES(X) \
    X(SECONDS, "seconds", "time") \
    X(CPU_SECONDS, "cpu_seconds", "processor time") \
    X(MEMORY, "peak_memory_mb", "peak memory") \
    X(PAUSE_COUNT, "pause_count", "number of pauses") \
    X(PAUSE_TOTAL, "pause_total_ms", "time in pauses") \
    X(LONGEST_PAUSE, "longest_pause_ms", "longest pause") \
    X(COMPILING, "compile_ms", "time spent compiling") \
    X(THROUGHPUT, "throughput", "throughput") \
    X(LATENCY, "latency_ms", "latency") \
    X(READY, "ready_seconds", "start-up time") \
    X(WARM_UP, "steady_seconds", "warm-up time")

#define X(name, ...) FIGURE_##name,
typedef enum Figure { FIGURES(X) FIGURE_COUNT } Figure;
#undef X
// clang-format on

/* Stands for a figure of zero, such as the pauses of a run with none, so that ratios stay finite. */
#define LEAST_FIGURE 1e-6

typedef struct Pause {
    double end; /* seconds into the run */
    int process;
    double millis;
    double before, after, capacity; /* of the heap, in megabytes */
} Pause;

/* The processor time that went to each activity since the slice before. */
typedef struct Slice {
    double end;
    double millis[ACTIVITY_COUNT];
} Slice;

/* One run of the load command. A figure that it is not asked for is NAN. */
typedef struct LoadResult {
    double start, end; /* seconds into the run */
    double throughput, latency;
} LoadResult;

/* From the start of the program to its end, with all the JVMs that it started. */
typedef struct Run {
    double figures[FIGURE_COUNT]; /* NAN for one that is unknown */
    GArray *pauses;               /* of Pause */
    GArray *slices;               /* of Slice, from a traced run */
    GString *explanation;         /* what ExplainJit says, from a traced run */
    GArray *loads;                /* of LoadResult, for a service */
    bool is_steady;               /* whether those levelled off */
} Run;

typedef enum RunPurpose {
    RUN_FIRST, /* fills the file cache */
    RUN_TIMED,
    RUN_TRACED,
} RunPurpose;

typedef struct Configuration {
    const char *name;
    const Jvm *jvm;
    char **flags;
    GPtrArray *runs;        /* of Run: the timed ones */
    Run *traced;            /* may be NULL */
    const char *cache;      /* the AOT cache that its flags name and a first run must train, or NULL */
    double cache_megabytes; /* or 0 */
} Configuration;

#define EACH_IN_ARRAY(Type, item, array) \
    for (Type *item = (Type *)(array)->data; item != (Type *)(array)->data + (array)->len; item++)

/* With no figure known. */
Run *run_new(void);
void run_free(Run *run);

/* On Kiln, with no runs yet. */
Configuration run_configuration_new(const char *name, char **flags);

/* These need at least one run. A gain says how many times as good `changed` is as `baseline`: between runs of
 * the same round, or unpaired between runs that were made at different times. */
double run_configuration_median(const Configuration *configuration, Figure figure);
Ratio run_configuration_gain(const Configuration *baseline, const Configuration *changed, Figure figure);
Ratio run_configuration_unpaired_gain(const Configuration *baseline, const Configuration *changed,
                                      Figure figure);
const Run *run_with_median(const Configuration *configuration, Figure figure);

/* Whether its speed is told by this figure: by the time or, for a service, by what the load has measured. */
bool run_configuration_is_judged_by(const Configuration *configuration, Figure figure);
/* The first such figure. */
Figure run_configuration_speed_figure(const Configuration *configuration);

/* A sentence for the caller to free, or NULL unless a service failed to level off in some run. */
char *run_configuration_unsteady_warning(const Configuration *configuration);

static inline bool run_figure_is_better_high(Figure figure)
{
    return figure == FIGURE_THROUGHPUT;
}

static inline double run_load_figure(const LoadResult *sample, Figure figure)
{
    return figure == FIGURE_THROUGHPUT ? sample->throughput : sample->latency;
}

/* Such as "longest_pause_ms" and "longest pause". */
const char *run_figure_key(Figure figure);
const char *run_figure_title(Figure figure);

/* Such as "1.25 s", "41 MB" or "3.2 ms"; a dash for NAN. The caller frees it. */
char *run_figure_to_text(Figure figure, double value);

/* Valid UTF-8 with no control character but line ends and tabs, or for a line with blanks in place of those.
 * The caller frees it. */
char *run_printable_text(const char *text);
char *run_printable_line(const char *text);
