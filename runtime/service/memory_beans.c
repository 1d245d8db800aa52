#include "runtime/service/memory_beans.h"

#include "base/os.h"
#include "base/release.h"
#include "runtime/code/cache.h"
#include "runtime/link/load.h"
#include "runtime/object/array.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

enum { HEAP_POOLS = (1 << SPACE_COUNT) - 1, UNDEFINED = -1 };

/* Monitoring tools recognise pools and collectors by HotSpot's names: G1's, Parallel's and Serial's. */
static const struct {
    const char *names[3];
    uint32_t pools; /* of a manager */
} bean_table[BEAN_COUNT] = {
    [POOL_EDEN] = {.names = {"G1 Eden Space", "PS Eden Space", "Eden Space"}},
    [POOL_SURVIVOR] = {.names = {"G1 Survivor Space", "PS Survivor Space", "Survivor Space"}},
    [POOL_OLD] = {.names = {"G1 Old Gen", "PS Old Gen", "Tenured Gen"}},
    [POOL_METASPACE] = {.names = {"Metaspace"}},
    [POOL_CLASS_SPACE] = {.names = {"Compressed Class Space"}},
    [POOL_CODE] = {.names = {"CodeCache"}},
    [MANAGER_CODE] = {{"CodeCacheManager"}, 1 << POOL_CODE},
    [MANAGER_METASPACE] = {{"Metaspace Manager"}, 1 << POOL_METASPACE | 1 << POOL_CLASS_SPACE},
    [COLLECTOR_YOUNG] = {{"G1 Young Generation", "PS Scavenge", "Copy"}, HEAP_POOLS},
    [COLLECTOR_CONCURRENT] = {{"G1 Concurrent GC"}, 1 << POOL_OLD},
    [COLLECTOR_FULL] = {{"G1 Old Generation", "PS MarkSweep", "MarkSweepCompact"}, HEAP_POOLS},
};

static _Atomic(Object **) beans[BEAN_COUNT]; /* the roots of global handles, made on demand */

static pthread_mutex_t peak_lock = PTHREAD_MUTEX_INITIALIZER;
static Usage peaks[POOL_COUNT];

static bool exists(Bean bean)
{
    return bean != COLLECTOR_CONCURRENT || (flags.UseG1GC && library_release >= 21);
}

/* Only G1's young pauses, the mixed ones, collect the old generation. */
static uint32_t pools_of(Bean manager)
{
    bool spares_old = manager == COLLECTOR_YOUNG && !flags.UseG1GC;
    return bean_table[manager].pools & ~(spares_old ? 1U << POOL_OLD : 0);
}

const char *memory_beans_name(Bean bean)
{
    return bean_table[bean].names[flags.UseParallelGC ? 1
                                  : flags.UseSerialGC ? 2
                                                      : 0]
               ?: bean_table[bean].names[0];
}

/* As on HotSpot, the young pools take no threshold on their usage, and only the heap's take one on what a
 * collection leaves. */
static Object *make_bean(Thread *thread, Bean bean)
{
    HANDLE_SCOPE(thread);
    Handle name = handle_new(thread, java_string_from_utf8(thread, memory_beans_name(bean)));
    if (thread->exception)
        return NULL;
    if (bean < POOL_COUNT)
        return call_library(thread, UPCALL_ManagementFactoryHelper_createMemoryPool,
                            ARGUMENTS({.handle = name}, {.i = bean <= POOL_OLD},
                                      {.j = bean >= POOL_OLD ? 0 : UNDEFINED},
                                      {.j = bean <= POOL_OLD ? 0 : UNDEFINED}))
            .object;
    if (bean < COLLECTOR_YOUNG)
        return call_library(thread, UPCALL_ManagementFactoryHelper_createMemoryManager,
                            ARGUMENTS({.handle = name}))
            .object;
    /* The module jdk.management may be absent. */
    bool is_extended = load_class_or_null(thread, &loader_boot,
                                          symbol_permanent(known_class_names[KNOWN_GarbageCollectorExtImpl]));
    if (thread->exception)
        return NULL;
    return call_library(thread,
                        is_extended ? UPCALL_GarbageCollectorExtImpl_createGarbageCollector
                                    : UPCALL_ManagementFactoryHelper_createGarbageCollector,
                        ARGUMENTS({.handle = name}, {.handle = NULL_HANDLE}))
        .object;
}

Object *memory_beans_object(Thread *thread, Bean bean)
{
    if (!beans[bean]) {
        Object *made = make_bean(thread, bean);
        if (thread->exception)
            return NULL;
        Handle handle = handle_new_global(made);
        if (!atomic_compare_exchange_strong(&beans[bean], &(Object **){NULL}, handle.root))
            handle_free_global(handle);
    }
    return *beans[bean];
}

Bean memory_beans_identify(const Object *object)
{
    for (Bean bean = 0; bean < BEAN_COUNT; bean++)
        if (beans[bean] && *beans[bean] == object)
            return bean;
    FATAL("a memory bean that the VM did not make");
}

static Object *list_beans(Thread *thread, const char *element_class, uint32_t set)
{
    Handle array =
        handle_new(thread, management_array(thread, element_class, (size_t)__builtin_popcount(set)));
    for (int32_t index = 0; set && !thread->exception; set &= set - 1) {
        const Object *bean = memory_beans_object(thread, __builtin_ctz(set));
        array_set(thread, handle_get(array), index++, bean);
    }
    return handle_get(array);
}

static jobjectArray memory_pools(JNIEnv *env, jobject manager)
{
    JVM_ENTRY(env);
    uint32_t set = manager ? pools_of(memory_beans_identify(jni_object(manager))) : (1 << POOL_COUNT) - 1;
    return JVM_RESULT(list_beans(thread, "java/lang/management/MemoryPoolMXBean", set));
}

static jobjectArray memory_managers(JNIEnv *env, jobject pool)
{
    JVM_ENTRY(env);
    uint32_t set = 0;
    for (Bean manager = POOL_COUNT; manager < BEAN_COUNT; manager++)
        if (exists(manager) && (!pool || pools_of(manager) >> memory_beans_identify(jni_object(pool)) & 1))
            set |= 1U << manager;
    return JVM_RESULT(list_beans(thread, "java/lang/management/MemoryManagerMXBean", set));
}

static Usage usage_of(size_t initial, size_t used, size_t committed, int64_t max)
{
    return (Usage){(int64_t)initial, (int64_t)used, (int64_t)committed, max};
}

Usage memory_beans_usage_in(Bean pool, const HeapUsage *heap)
{
    if (pool <= POOL_OLD) {
        /* Monitoring tools add up the limits of G1's pools, of which only the old generation has one. */
        SpaceBounds bounds = heap_space_bounds((HeapSpace)pool);
        return usage_of(bounds.initial, heap->space_used[pool], heap->space_committed[pool],
                        pool == POOL_OLD || !flags.UseG1GC ? (int64_t)bounds.max : UNDEFINED);
    }
    if (pool == POOL_CODE)
        return usage_of(0, code_cache.used, code_cache.committed, (int64_t)code_cache.size);
    MetaspaceUsage metadata = metaspace_usage();
    if (pool == POOL_CLASS_SPACE)
        return usage_of(0, metadata.class_used, metadata.class_committed, (int64_t)metadata.class_reserved);
    /* The boot loader's classes and free blocks may pass the limit, and would raise the reported maximum. */
    size_t limit = flags.MaxMetaspaceSize;
    return usage_of(0, MIN(metadata.used, limit), MIN(metadata.committed, limit),
                    flag_was_given(FLAG_MaxMetaspaceSize) ? (int64_t)limit : UNDEFINED);
}

/* Returns the peak. */
static Usage raise_peak(Bean pool, Usage sample)
{
    pthread_mutex_lock(&peak_lock);
    sample.used = MAX(sample.used, peaks[pool].used);
    sample.committed = MAX(sample.committed, peaks[pool].committed);
    peaks[pool] = sample;
    pthread_mutex_unlock(&peak_lock);
    return sample;
}

void memory_beans_sample_peaks(void)
{
    HeapUsage heap = heap_usage();
    for (Bean pool = 0; pool < POOL_COUNT; pool++)
        raise_peak(pool, memory_beans_usage_in(pool, &heap));
}

static Usage sample_pool(Bean pool, Usage *peak)
{
    HeapUsage heap = heap_usage();
    Usage usage = memory_beans_usage_in(pool, &heap);
    *peak = raise_peak(pool, usage);
    return usage;
}

void management_reset_peak(const Object *pool)
{
    pthread_mutex_lock(&peak_lock);
    peaks[memory_beans_identify(pool)] = (Usage){0};
    pthread_mutex_unlock(&peak_lock);
}

/* MemoryUsage insists that used <= committed <= max, which figures read while others allocate may not
 * keep. */
Object *memory_beans_usage_object(Thread *thread, Usage usage)
{
    int64_t committed = MAX(usage.committed, usage.used);
    int64_t max = usage.max == UNDEFINED ? UNDEFINED : MAX(usage.max, committed);
    const Argument *arguments =
        ARGUMENTS({.j = usage.initial}, {.j = usage.used}, {.j = committed}, {.j = max});
    return call_library_constructor(thread, UPCALL_MemoryUsage_new, arguments);
}

static jobject pool_usage(JNIEnv *env, jobject pool)
{
    JVM_ENTRY(env);
    return JVM_RESULT(
        memory_beans_usage_object(thread, sample_pool(memory_beans_identify(jni_object(pool)), &(Usage){0})));
}

static jobject pool_peak_usage(JNIEnv *env, jobject pool)
{
    JVM_ENTRY(env);
    Usage peak;
    sample_pool(memory_beans_identify(jni_object(pool)), &peak);
    return JVM_RESULT(memory_beans_usage_object(thread, peak));
}

const PauseTotals *memory_beans_last_collection(Bean pool, const HeapCounters *counters)
{
    const PauseTotals *partial = pool == POOL_OLD ? &counters->mixed : &counters->young;
    if (pool == POOL_OLD && exists(COLLECTOR_CONCURRENT) && counters->remark.last_end > partial->last_end)
        partial = &counters->remark;
    return counters->full.last_end > partial->last_end ? &counters->full : partial;
}

static jobject pool_collection_usage(JNIEnv *env, jobject pool)
{
    JVM_ENTRY(env);
    Bean bean = memory_beans_identify(jni_object(pool));
    HeapCounters counters = heap_counters();
    Usage usage = memory_beans_usage_in(bean, &memory_beans_last_collection(bean, &counters)->last_after);
    return bean <= POOL_OLD ? JVM_RESULT(memory_beans_usage_object(thread, usage)) : NULL;
}

static jobject memory_usage(JNIEnv *env, jboolean of_heap)
{
    JVM_ENTRY(env);
    HeapUsage heap = heap_usage();
    if (of_heap)
        return JVM_RESULT(memory_beans_usage_object(
            thread, usage_of(flags.InitialHeapSize, heap.used, heap.committed, (int64_t)heap.max)));
    /* MemoryMXBean specifies the sum of the pools, although Metaspace includes the class space. */
    Usage sum = {.max = UNDEFINED};
    for (Bean pool = POOL_METASPACE; pool < POOL_COUNT; pool++) {
        Usage usage = memory_beans_usage_in(pool, &heap);
        sum.used += usage.used;
        sum.committed += usage.committed;
    }
    return JVM_RESULT(memory_beans_usage_object(thread, sum));
}

const PauseTotals *management_collector_totals(const HeapCounters *counters, const Object *collector)
{
    return heap_series_totals(counters, memory_beans_series(memory_beans_identify(collector)));
}

/* Returns how many there are. The library fails on none. */
static jint pause_attributes(JNIEnv *, jobject, PauseAttribute *results, jint capacity)
{
    if (capacity > 0)
        results[0] = (PauseAttribute){"GcThreadCount", 'I', "Number of GC threads"};
    return 1;
}

static void report_usages(Thread *thread, Handle array, const HeapUsage *heap)
{
    for (Bean pool = 0; pool < POOL_COUNT && !thread->exception; pool++) {
        Object *usage = memory_beans_usage_object(thread, memory_beans_usage_in(pool, heap));
        if (usage)
            array_store(thread, handle_get(array), pool, usage);
    }
}

static int64_t uptime_millis_at(int64_t monotonic_nanos)
{
    return (monotonic_nanos - (os_monotonic_nanos() - os_uptime_nanos())) / NANOS_PER_MILLI;
}

/* The library can build a GcInfo only by asking for the last pause, but a notification may be about an
 * earlier one. While this is set, last_pause answers the current thread with it instead. */
static thread_local const PauseTotals *wanted_pause;

Object *memory_beans_pause_object(Thread *thread, Handle collector, const PauseTotals *totals)
{
    wanted_pause = totals;
    Slot info =
        call_library(thread, UPCALL_GarbageCollectorExtImpl_getLastGcInfo, ARGUMENTS({.handle = collector}));
    wanted_pause = NULL;
    return thread->exception ? NULL : info.object;
}

static void last_pause(JNIEnv *env, jobject collector, PauseReport *report)
{
    JVM_ENTRY(env);
    HeapCounters counters = heap_counters();
    const PauseTotals *totals = wanted_pause ?: management_collector_totals(&counters, jni_object(collector));
    report->number = (jlong)totals->count;
    if (!totals->count)
        return;
    report->start_millis = uptime_millis_at(totals->last_start);
    report->end_millis = MAX(report->start_millis, uptime_millis_at(totals->last_end));
    report_usages(thread, jni_handle(report->usage_before), &totals->last_before);
    report_usages(thread, jni_handle(report->usage_after), &totals->last_after);
    report->attribute_count = MIN(report->attribute_capacity, 1);
    if (report->attribute_count)
        report->attributes[0].i = (jint)flags.ParallelGCThreads;
}

void management_add_memory_beans(Management *table)
{
    table->memory_pools = memory_pools;
    table->memory_managers = memory_managers;
    table->pool_usage = pool_usage;
    table->pool_peak_usage = pool_peak_usage;
    table->pool_collection_usage = pool_collection_usage;
    table->memory_usage = memory_usage;
    table->pause_attributes = pause_attributes;
    table->last_pause = last_pause;
}
