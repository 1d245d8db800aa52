/* runtime/service/memory_beans.h: the beans of memory pools, their managers and the collectors. */
#pragma once
#include "runtime/service/management.h"

/* The heap's pools have the numbers of its spaces, and the collectors the order of its series of pauses. */
typedef enum Bean {
    POOL_EDEN = SPACE_EDEN,
    POOL_SURVIVOR = SPACE_SURVIVOR,
    POOL_OLD = SPACE_OLD,
    POOL_METASPACE,
    POOL_CLASS_SPACE,
    POOL_CODE,
    MANAGER_CODE,
    MANAGER_METASPACE,
    COLLECTOR_YOUNG,
    COLLECTOR_CONCURRENT = COLLECTOR_YOUNG + SERIES_REMARK, /* only under G1, from 21 on */
    COLLECTOR_FULL = COLLECTOR_YOUNG + SERIES_FULL,
    BEAN_COUNT,
    POOL_COUNT = MANAGER_CODE,
} Bean;

static inline PauseSeries memory_beans_series(Bean collector)
{
    return (PauseSeries)(collector - COLLECTOR_YOUNG);
}

typedef struct Usage {
    int64_t initial, used, committed, max;
} Usage;

const char *memory_beans_name(Bean bean);
Object *memory_beans_object(Thread *thread, Bean bean);
/* The library passes only beans that it got from here. */
Bean memory_beans_identify(const Object *object);

/* The pools outside the heap are always read as they are now. */
Usage memory_beans_usage_in(Bean pool, const HeapUsage *heap);
Object *memory_beans_usage_object(Thread *thread, Usage usage);

/* A safepoint task. Pools shrink only during one, so this misses no peak. */
void memory_beans_sample_peaks(void);

/* A safepoint task: has the Notification Thread, if there is one, look for news. */
void memory_beans_wake_notifier(void);

/* The GcInfo of the pause that ended `totals`. NULL, with an exception, on failure. */
Object *memory_beans_pause_object(Thread *thread, Handle collector, const PauseTotals *totals);

/* The kind of pause that last took garbage out of a pool of the heap. */
const PauseTotals *memory_beans_last_collection(Bean pool, const HeapCounters *counters);
