/* tools/measure/run.h: a way to run the program, and what its runs measured. All of it lives until exit. */
#pragma once
#include "jit/explain/activity.h"
#include "tools/measure/statistics.h"

#include <glib.h>

// clang-format off
/* name, key in JSON */
#define FIGURES(X) \
    X(SECONDS, "seconds") \
    X(CPU_SECONDS, "cpu_seconds") \
    X(MEMORY, "peak_memory_mb") \
    X(PAUSE_COUNT, "pause_count") \
    X(PAUSE_TOTAL, "pause_total_ms") \
    X(LONGEST_PAUSE, "longest_pause_ms") \
    X(COMPILING, "compile_ms")

#define X(name, ...) FIGURE_##name,
typedef enum Figure { FIGURES(X) FIGURE_COUNT } Figure;
#undef X
// clang-format on

typedef struct Pause {
    double end; /* seconds into the run */
    double millis;
    double before, after, capacity; /* of the heap, in megabytes */
} Pause;

/* The processor time that went to each activity since the slice before. */
typedef struct Slice {
    double end;
    double millis[ACTIVITY_COUNT];
} Slice;

typedef struct Run {
    double figures[FIGURE_COUNT]; /* NAN for one that the JVM does not tell */
    GArray *pauses;               /* of Pause */
    GArray *slices;               /* of Slice, from a traced run */
    GString *explanation;         /* what ExplainJit says, from a traced run */
} Run;

/* What a JVM can be asked to log. */
typedef enum Insight { INSIGHT_NONE, INSIGHT_PAUSES, INSIGHT_KILN } Insight;

typedef struct Configuration {
    const char *name;
    const char *java;
    char **flags;
    Insight insight;
    GPtrArray *runs; /* of Run: the timed ones */
    Run *traced;     /* may be NULL */
} Configuration;

#define EACH_IN_ARRAY(Type, item, array) \
    for (Type *item = (Type *)(array)->data; item != (Type *)(array)->data + (array)->len; item++)

/* On Kiln, with no runs yet. */
Configuration run_configuration_new(const char *name, char **flags);

/* These need at least one run. A ratio is that of `a`'s figure to `b`'s, between runs of the same number. */
double run_configuration_median(const Configuration *configuration, Figure figure);
Ratio run_configuration_ratio(const Configuration *a, const Configuration *b, Figure figure);
const Run *run_with_median_time(const Configuration *configuration);

/* Such as "1.25 s", "41 MB" or "3.2 ms"; a dash for NAN. The caller frees it. */
char *run_figure_to_text(Figure figure, double value);

/* Valid UTF-8 with no control character but line ends and tabs. The caller frees it. */
char *run_printable_text(const char *text);
