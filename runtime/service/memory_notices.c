/* runtime/service/memory_notices.c: JMX notifications of collections, and of pools that cross their
 * thresholds.
 *
 * The Notification Thread sends them all, and each safepoint wakes it. It may fall behind by as many pauses
 * as the heap remembers, and skips any that are older.
 */
#include "runtime/service/memory_beans.h"

#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/sync/java_thread.h"
#include "runtime/thread/event.h"

/* Pools also grow between pauses, so while a usage threshold is set they are checked this often. That trades
 * a notification's delay against wake-ups. Chosen, not measured. */
#define LOOK_NANOS (100 * NANOS_PER_MILLI)

/* The library's numbers for the two kinds of threshold. Each kind also has a low mark, which the library
 * always sets to the same value, and which is therefore ignored. */
enum { USAGE_HIGH = 901, COLLECTION_HIGH = 903 };

typedef struct Watch {
    _Atomic(Object **) sensor; /* a global handle's root */
    _Atomic int64_t threshold; /* 0 turns it off */
    bool is_on;
    _Atomic int64_t judged; /* the end of the last collection that it has seen */
} Watch;

static Watch usage_watches[POOL_COUNT], collection_watches[POOL_COUNT];
static Event wakeup;
static _Atomic bool has_listeners[BEAN_COUNT];
static _Atomic uint64_t announced[BEAN_COUNT];

void memory_beans_wake_notifier(void)
{
    event_set(&wakeup);
}

static Handle text_handle(Thread *thread, const char *text)
{
    return handle_new(thread, thread->exception ? NULL : java_string_from_utf8(thread, text));
}

static void announce(Thread *thread, Bean collector, const PauseTotals *totals)
{
    static const char *const actions[SERIES_COUNT] = {[SERIES_YOUNG] = "end of minor GC",
                                                      [SERIES_REMARK] = "end of concurrent GC pause",
                                                      [SERIES_FULL] = "end of major GC"};
    announced[collector] = totals->count;
    HANDLE_SCOPE(thread);
    Handle bean = handle_new(thread, memory_beans_object(thread, collector));
    Handle info = handle_new(thread, memory_beans_pause_object(thread, bean, totals));
    Handle name = text_handle(thread, memory_beans_name(collector));
    Handle action = text_handle(thread, actions[memory_beans_series(collector)]);
    Handle cause = text_handle(thread, totals->last_cause ?: "No GC");
    if (!thread->exception)
        call_library(thread, UPCALL_GarbageCollectorExtImpl_createGCNotification,
                     ARGUMENTS({.handle = bean}, {.j = os_wall_nanos() / NANOS_PER_MILLI}, {.handle = name},
                               {.handle = action}, {.handle = cause}, {.handle = info}));
    exception_take(thread); /* one failing listener must not silence later pauses */
}

/* The oldest pause up to `latest` that the collector's listeners have yet to hear of, and that the heap
 * remembers. */
static bool find_unannounced(Bean collector, uint64_t latest, PauseTotals *totals)
{
    for (uint64_t count = announced[collector] + 1; has_listeners[collector] && count <= latest; count++)
        if (heap_recall_pause(memory_beans_series(collector), count, totals))
            return true;
    return false;
}

/* In the order of time, and no further than `counters`, so that listeners that cause pauses do not starve the
 * sensors. */
static void announce_pauses(Thread *thread, const HeapCounters *counters)
{
    for (;;) {
        Bean earliest = BEAN_COUNT;
        PauseTotals first = {.last_start = INT64_MAX};
        for (Bean collector = COLLECTOR_YOUNG; collector <= COLLECTOR_FULL; collector++) {
            uint64_t latest = heap_series_totals(counters, memory_beans_series(collector))->count;
            PauseTotals next;
            if (find_unannounced(collector, latest, &next) && next.last_start < first.last_start) {
                earliest = collector;
                first = next;
            }
        }
        if (earliest == BEAN_COUNT)
            return;
        announce(thread, earliest, &first);
    }
}

/* A sensor on usage fires as the threshold is crossed, and one on collections after each that ends above
 * it. */
static void judge(Thread *thread, Watch *watch, Usage usage, bool repeats)
{
    HANDLE_SCOPE(thread);
    Handle sensor = {watch->sensor};
    int64_t threshold = watch->threshold;
    bool is_over = threshold > 0 && usage.used >= threshold;
    if (is_over && (repeats || !watch->is_on)) {
        Handle object = handle_new(thread, memory_beans_usage_object(thread, usage));
        if (!thread->exception)
            call_library(thread, UPCALL_Sensor_trigger,
                         ARGUMENTS({.handle = sensor}, {.i = 1}, {.handle = object}));
    } else if (!is_over && watch->is_on) {
        call_library(thread, UPCALL_Sensor_clear, ARGUMENTS({.handle = sensor}));
    }
    watch->is_on = is_over;
    exception_take(thread);
}

/* Returns whether any usage is watched. */
static bool judge_pools(Thread *thread, const HeapCounters *counters)
{
    HeapUsage heap = heap_usage();
    bool is_watching = false;
    for (Bean pool = 0; pool < POOL_COUNT; pool++) {
        is_watching |= usage_watches[pool].threshold > 0;
        judge(thread, &usage_watches[pool], memory_beans_usage_in(pool, &heap), false);
        const PauseTotals *last = memory_beans_last_collection(pool, counters);
        if (atomic_exchange(&collection_watches[pool].judged, last->last_end) < last->last_end)
            judge(thread, &collection_watches[pool], memory_beans_usage_in(pool, &last->last_after), true);
    }
    return is_watching;
}

static void run_announcer(Thread *thread, void *)
{
    for (;;) {
        HeapCounters counters = heap_counters();
        announce_pauses(thread, &counters);
        event_await(thread, &wakeup, judge_pools(thread, &counters) ? LOOK_NANOS : OS_FOREVER);
    }
}

static void need_announcer(Thread *thread)
{
    static _Atomic bool has_announcer;
    if (atomic_exchange(&has_announcer, true))
        memory_beans_wake_notifier();
    else if (!java_thread_start_service(thread, "Notification Thread", run_announcer))
        has_announcer = false;
}

static void enable_pause_notifications(JNIEnv *env, jobject collector, jboolean enabled)
{
    JVM_ENTRY(env);
    Bean bean = memory_beans_identify(jni_object(collector));
    HeapCounters counters = heap_counters();
    announced[bean] = management_collector_totals(&counters, jni_object(collector))->count;
    has_listeners[bean] = enabled;
    need_announcer(thread);
}

static Watch *watch_of(jobject pool, jint mark)
{
    return &(mark >= COLLECTION_HIGH ? collection_watches
                                     : usage_watches)[memory_beans_identify(jni_object(pool))];
}

/* The library sets each sensor once, before its threshold. */
static void set_pool_sensor(JNIEnv *env, jobject pool, jint mark, jobject sensor)
{
    JVM_ENTRY(env);
    watch_of(pool, mark)->sensor = handle_new_global(jni_object(sensor)).root;
}

static jlong set_pool_threshold(JNIEnv *env, jobject pool, jint mark, jlong threshold)
{
    JVM_ENTRY(env);
    Watch *watch = watch_of(pool, mark);
    if (mark != USAGE_HIGH && mark != COLLECTION_HIGH)
        return watch->threshold;
    watch->judged = os_monotonic_nanos();
    jlong earlier = atomic_exchange(&watch->threshold, threshold);
    need_announcer(thread);
    return earlier;
}

void management_add_memory_notices(Management *table)
{
    table->enable_pause_notifications = enable_pause_notifications;
    table->set_pool_sensor = set_pool_sensor;
    table->set_pool_threshold = set_pool_threshold;
}
