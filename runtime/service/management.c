#include "runtime/service/management.h"

#include "base/log.h"
#include "base/os.h"
#include "base/release.h"
#include "runtime/code/outcome.h"
#include "runtime/link/load.h"
#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"
#include "runtime/sync/java_thread.h"

#include <unistd.h>

enum { MANAGEMENT_VERSION_17 = 0x20030000, MANAGEMENT_VERSION_21 = 0x20040000 };

enum {
    SUPPORTS_THRESHOLDS = 1 << 0,
    SUPPORTS_COMPILATION_TIME = 1 << 1,
    SUPPORTS_WAIT_TIMES = 1 << 2,
    SUPPORTS_OWN_CPU_TIME = 1 << 3,
    SUPPORTS_OTHERS_CPU_TIME = 1 << 4,
    SUPPORTS_MONITOR_USAGE = 1 << 5,
    SUPPORTS_SYNCHRONIZER_USAGE = 1 << 6,
    SUPPORTS_THREAD_ALLOCATION = 1 << 7,
    SUPPORTS_COMMANDS = 1 << 8,
};

typedef enum BeanAttribute {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED = 2,
    THREADS_STARTED = 3,
    THREADS_LIVE = 4,
    THREADS_PEAK = 5,
    THREADS_DAEMON = 6,
    START_MILLIS = 7,
    COMPILATION_MILLIS = 8,
    PAUSE_MILLIS = 9,
    PAUSE_COUNT = 10,
    UPTIME_MILLIS = 11,
    VERBOSE_GC = 21,
    VERBOSE_CLASS = 22,
    MEASURES_WAIT_TIMES = 23,
    MEASURES_CPU_TIME = 24,
    MEASURES_ALLOCATION = 25,
    NUMBER_OF_FLAGS = 104,
    PROCESS_ID = 201,
    PAUSE_ATTRIBUTE_COUNT = 401,
    RESET_THREADS_PEAK = 801,
    RESET_WAIT_TIMES = 803,
    RESET_POOL_PEAK = 805,
} BeanAttribute;

static Management table;
static int64_t start_millis;

/* Both cost nothing, so the switches only tell the library whether to answer. */
static _Atomic bool measures_cpu_time = true;
static _Atomic bool measures_allocation = true;

Object *management_array(Thread *thread, const char *element_class, size_t length)
{
    Class *element = load_class_named(thread, &loader_boot, element_class);
    Class *array = element ? load_array_class(thread, element) : NULL;
    return array ? allocate_array(thread, array, (int32_t)length) : NULL;
}

static jint version(JNIEnv *)
{
    return library_release >= 21 ? MANAGEMENT_VERSION_21 : MANAGEMENT_VERSION_17;
}

static jint optional_support(JNIEnv *, uint32_t *bits)
{
    *bits = SUPPORTS_THRESHOLDS | SUPPORTS_WAIT_TIMES | SUPPORTS_COMMANDS | SUPPORTS_COMPILATION_TIME |
            SUPPORTS_OWN_CPU_TIME | SUPPORTS_OTHERS_CPU_TIME | SUPPORTS_MONITOR_USAGE |
            SUPPORTS_SYNCHRONIZER_USAGE | SUPPORTS_THREAD_ALLOCATION;
    return 0;
}

static jlong collector_number(const Object *collector, BeanAttribute attribute)
{
    HeapCounters counters = heap_counters();
    const PauseTotals *totals = management_collector_totals(&counters, collector);
    return attribute == PAUSE_COUNT ? (jlong)totals->count : totals->nanos / NANOS_PER_MILLI;
}

/* -1 is the library's "undefined". */
static jlong number(JNIEnv *env, jobject bean, jint attribute)
{
    JVM_ENTRY(env);
    switch (attribute) {
    case CLASSES_LOADED: return loader_class_counts.loaded;
    case CLASSES_UNLOADED: return loader_class_counts.unloaded;
    case THREADS_STARTED: return (jlong)java_thread_counts(thread).started;
    case THREADS_LIVE: return java_thread_counts(thread).live;
    case THREADS_PEAK: return java_thread_counts(thread).peak;
    case THREADS_DAEMON: return java_thread_counts(thread).daemons;
    case START_MILLIS: return start_millis;
    case UPTIME_MILLIS: return os_uptime_nanos() / NANOS_PER_MILLI;
    /* Rounded up: several quick compilations fit in a millisecond, and 0 reads as none. */
    case COMPILATION_MILLIS: return (outcome_total_nanos() + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI;
    case PAUSE_MILLIS:
    case PAUSE_COUNT: return collector_number(jni_object(bean), attribute);
    case PAUSE_ATTRIBUTE_COUNT: return table.pause_attributes(env, bean, NULL, 0);
    case NUMBER_OF_FLAGS: return management_flag_count();
    case PROCESS_ID: return getpid();
    default: return -1;
    }
}

static jboolean setting(JNIEnv *, jint attribute)
{
    switch (attribute) {
    case VERBOSE_GC: return log_enabled(LOG_GC, LOG_INFO);
    case VERBOSE_CLASS: return log_enabled(LOG_CLASS_LOAD, LOG_INFO);
    case MEASURES_WAIT_TIMES: return java_thread_times_waits;
    case MEASURES_CPU_TIME: return measures_cpu_time;
    case MEASURES_ALLOCATION: return measures_allocation;
    default: return false;
    }
}

/* Returns the earlier value. */
static jboolean change_setting(JNIEnv *env, jint attribute, jboolean value)
{
    jboolean earlier = setting(env, attribute);
    switch (attribute) {
    case VERBOSE_GC: log_configure(value ? "gc" : "gc=warning"); break;
    case VERBOSE_CLASS: log_configure(value ? "class+load,class+unload" : "class*=warning"); break;
    case MEASURES_WAIT_TIMES: java_thread_times_waits = value; break;
    case MEASURES_CPU_TIME: measures_cpu_time = value; break;
    case MEASURES_ALLOCATION: measures_allocation = value; break;
    default: break;
    }
    return earlier;
}

static jboolean reset(JNIEnv *env, jvalue subject, jint statistic)
{
    JVM_ENTRY(env);
    switch (statistic) {
    case RESET_THREADS_PEAK: java_thread_reset_peak(thread); return true;
    case RESET_WAIT_TIMES: management_reset_wait_times(thread); return true;
    case RESET_POOL_PEAK: management_reset_peak(jni_object(subject.l)); return true;
    default: return false;
    }
}

static jlong refuse_internals(JNIEnv *env)
{
    JVM_ENTRY(env);
    exception_throw(thread, KNOWN_UnsupportedOperationException,
                    "Kiln does not support HotSpot's internal counters");
    return 0;
}

#define SLOT_OF(member) (offsetof(Management, member) / sizeof(void *))

/* 17's updates put total_allocation in a slot that was spare. 21 inserted it before thread_allocation, so
 * every later slot is one further on, and the spare one is still spare. */
static void *slots_since_21[sizeof table / sizeof(void *) + 1];

static void arrange_for_21(void)
{
    size_t inserted = SLOT_OF(thread_allocation);
    void *const *slots = (void *const *)&table;
    for (size_t i = 0; i < sizeof table / sizeof *slots; i++)
        slots_since_21[i == SLOT_OF(total_allocation) ? inserted : i + (i >= inserted)] = slots[i];
}

static void fill_table(void)
{
    start_millis = (os_wall_nanos() - os_uptime_nanos()) / NANOS_PER_MILLI;
    table = (Management){
        .version = version,
        .optional_support = optional_support,
        .number = number,
        .setting = setting,
        .change_setting = change_setting,
        .reset = reset,
        .numbers = refuse_internals,
        .internal_thread_times = refuse_internals,
    };
    management_add_command_beans(&table);
    management_add_flag_beans(&table);
    management_add_memory_beans(&table);
    management_add_memory_notices(&table);
    management_add_thread_beans(&table);
    arrange_for_21();
}

JVM_EXPORT void *JVM_GetManagement(jint wanted_version)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    if (wanted_version != version(NULL))
        return NULL;
    return wanted_version == MANAGEMENT_VERSION_21 ? (void *)slots_since_21 : &table;
}
