#include "runtime/service/counters.h"

#include "base/options.h"
#include "base/os.h"
#include "base/os_thread.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/code/outcome.h"
#include "runtime/code/tier_policy.h"
#include "runtime/model/loader.h"
#include "runtime/service/counter_block.h"
#include "runtime/service/counter_file.h"
#include "runtime/sync/java_thread.h"

#include <stdio.h>
#include <time.h>

enum {
    FIRST_REST_MILLIS = 50,
    CAUSE_SIZE = 80,
    MOST_CONSTANT_SIZE = 1024, /* as on HotSpot: a long class path must not crowd out the rest */
    CAPABILITY_DIGITS = 64,
    NORMAL_COMPILATION = 1,
    LOOP_COMPILATION = 2,
};

static _Atomic int64_t boot_nanos; /* 0 until counters_start */
static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;
static bool may_create_file;

/* Each sample names the same counters in the same order. The first one adds them, and notes their places. */
static VECTOR(void *) places;
static uint32_t next_place;

static void *place_of(const char *prefix, const char *name, CounterShape shape)
{
    if (next_place == places.count) {
        char full_name[128];
        stpcpy(stpcpy(full_name, prefix), name);
        void *place = counter_block_add(full_name, shape, "", 0);
        VECTOR_PUSH(places, place ?: allocate_zeroed(1, shape.text_size + sizeof(int64_t)));
    }
    return places.at[next_place++];
}

static void set_number(const char *prefix, const char *name, CounterShape shape, uint64_t value)
{
    atomic_store_explicit((_Atomic uint64_t *)place_of(prefix, name, shape), value, memory_order_relaxed);
}

static void set_bytes(const char *prefix, const char *name, size_t bytes)
{
    set_number(prefix, name, (CounterShape){UNITS_BYTES, COUNTER_VARIABLE, 0}, bytes);
}

static void set_count(const char *prefix, const char *name, uint64_t count)
{
    set_number(prefix, name, (CounterShape){UNITS_EVENTS, COUNTER_MONOTONIC, 0}, count);
}

static void set_level(const char *prefix, const char *name, uint64_t level)
{
    set_number(prefix, name, (CounterShape){UNITS_NONE, COUNTER_VARIABLE, 0}, level);
}

static void set_nanos(const char *prefix, const char *name, int64_t nanos)
{
    set_number(prefix, name, (CounterShape){UNITS_TICKS, COUNTER_MONOTONIC, 0}, (uint64_t)nanos);
}

static void set_text(const char *prefix, const char *name, uint32_t size, const char *text)
{
    strncpy(place_of(prefix, name, (CounterShape){UNITS_STRING, COUNTER_VARIABLE, size}), text, size - 1);
}

static void set_space(const char *prefix, size_t used, size_t capacity, size_t most)
{
    set_bytes(prefix, "used", used);
    set_bytes(prefix, "capacity", capacity);
    set_bytes(prefix, "minCapacity", 0);
    set_bytes(prefix, "maxCapacity", most);
}

static void set_collector(const char *prefix, const PauseTotals *totals)
{
    set_count(prefix, "invocations", totals->count);
    set_nanos(prefix, "time", totals->nanos);
}

/* As under G1, the second survivor space stands for all survivor regions, and any space may grow to the size
 * of the heap. */
static void sample_memory(void)
{
    HeapUsage heap = heap_usage();
    const size_t *used = heap.space_used;
    const size_t *committed = heap.space_committed;
    set_space("sun.gc.generation.0.", heap.used - used[SPACE_OLD], heap.committed - committed[SPACE_OLD],
              heap.max);
    set_space("sun.gc.generation.0.space.0.", used[SPACE_EDEN], committed[SPACE_EDEN], heap.max);
    set_space("sun.gc.generation.0.space.1.", 0, 0, 0);
    set_space("sun.gc.generation.0.space.2.", used[SPACE_SURVIVOR], committed[SPACE_SURVIVOR], heap.max);
    set_space("sun.gc.generation.1.", used[SPACE_OLD], committed[SPACE_OLD], heap.max);
    set_space("sun.gc.generation.1.space.0.", used[SPACE_OLD], committed[SPACE_OLD], heap.max);

    MetaspaceUsage metadata = metaspace_usage();
    size_t most = flag_was_given(FLAG_MaxMetaspaceSize) ? flags.MaxMetaspaceSize : os_memory_size();
    set_space("sun.gc.metaspace.", metadata.used, metadata.committed, most);
    set_space("sun.gc.compressedclassspace.", metadata.class_used, metadata.class_committed,
              metadata.class_reserved);
}

static void sample_pauses(void)
{
    HeapCounters pauses = heap_counters();
    set_collector("sun.gc.collector.0.", &pauses.young);
    set_collector("sun.gc.collector.1.", &pauses.full);
    set_collector("sun.gc.collector.2.", &pauses.remark);
    const PauseTotals *last = pauses.full.last_end > pauses.young.last_end ? &pauses.full : &pauses.young;
    set_text("sun.gc.", "lastCause", CAUSE_SIZE, last->last_cause ?: "No GC");
    set_level("sun.gc.policy.", "tenuringThreshold", pauses.tenuring_age);
    set_level("sun.gc.policy.", "maxTenuringThreshold", (uint64_t)flags.MaxTenuringThreshold);
    set_bytes("sun.gc.policy.", "desiredSurvivorSize", pauses.desired_survivor_size);

    int64_t uptime = os_uptime_nanos();
    set_nanos("sun.os.", "hrt.ticks", uptime);
    set_nanos("sun.rt.", "applicationTime",
              uptime - pauses.young.nanos - pauses.full.nanos - pauses.remark.nanos);
}

/* The tools add the shared archive's classes, of which Kiln has none. */
static void sample_classes(void)
{
    set_count("java.cls.", "loadedClasses", (uint64_t)class_counts.loaded);
    set_count("java.cls.", "unloadedClasses", (uint64_t)class_counts.unloaded);
    set_count("java.cls.", "sharedLoadedClasses", 0);
    set_count("java.cls.", "sharedUnloadedClasses", 0);
    set_bytes("sun.cls.", "loadedBytes", class_counts.loaded_bytes);
    set_bytes("sun.cls.", "unloadedBytes", class_counts.unloaded_bytes);
    set_bytes("sun.cls.", "sharedLoadedBytes", 0);
    set_bytes("sun.cls.", "sharedUnloadedBytes", 0);
    set_nanos("sun.cls.", "time", class_counts.defining_nanos);
}

static void sample_threads(void)
{
    ThreadCounts threads = java_thread_counts(NULL);
    set_count("java.threads.", "started", threads.started);
    set_level("java.threads.", "live", threads.live);
    set_level("java.threads.", "livePeak", threads.peak);
    set_level("java.threads.", "daemon", threads.daemons);
}

static uint64_t type_of(const OutcomeRecord *record)
{
    return !record->count ? 0 : record->last_is_osr ? LOOP_COMPILATION : NORMAL_COMPILATION;
}

static void sample_compilations(void)
{
    OutcomeRecord installed = outcome_record(OUTCOME_INSTALLED);
    OutcomeRecord failed = outcome_record(OUTCOME_FAILED);
    set_nanos("java.ci.", "totalTime", tier_policy.compiling_nanos);
    set_count("sun.ci.", "totalCompiles", installed.count);
    set_count("sun.ci.", "totalBailouts", failed.count);
    set_count("sun.ci.", "totalInvalidates", outcome_record(OUTCOME_OUTDATED).count);
    set_bytes("sun.ci.", "lastSize", installed.last_size);
    set_level("sun.ci.", "lastType", type_of(&installed));
    set_text("sun.ci.", "lastMethod", sizeof installed.last_method, installed.last_method);
    set_level("sun.ci.", "lastFailedType", type_of(&failed));
    set_text("sun.ci.", "lastFailedMethod", sizeof failed.last_method, failed.last_method);
}

static void sample(void)
{
    next_place = 0;
    sample_memory();
    sample_pauses();
    sample_classes();
    sample_threads();
    sample_compilations();
}

static void add_text(const char *name, const char *text)
{
    uint32_t length = (uint32_t)strnlen(text, MOST_CONSTANT_SIZE);
    counter_block_add(name, (CounterShape){UNITS_STRING, COUNTER_CONSTANT, length + 1}, text, length);
}

static void add_number(const char *name, CounterUnits units, int64_t value)
{
    counter_block_add(name, (CounterShape){units, COUNTER_CONSTANT, 0}, &value, sizeof value);
}

static void add_constants(void)
{
    OWNED char *arguments = text_join(options.arguments.at, options.arguments.count, " ");
    OWNED char *capabilities = format_text("%d%0*d", !flags.DisableAttachMechanism, CAPABILITY_DIGITS - 1, 0);
    add_text("java.rt.vmArgs", arguments);
    add_text("java.rt.vmFlags", "");
    add_text("sun.rt.javaCommand", options_property("sun.java.command") ?: "");
    add_text("sun.rt.jvmCapabilities", capabilities);
    add_text("sun.gc.policy.name", "GarbageFirst");
    add_text("sun.gc.cause", "No GC"); /* no sample is taken during a pause */
    const char *version = options_property("java.vm.version");
    OWNED char *release = format_text("%.*s", (int)strcspn(version, "+-"), version);
    add_text("java.property.java.version", release);
    VECTOR_EACH (property, options.properties) {
        if (text_after(property->key, "java.vm.") ||
            text_lists("java.home java.class.path java.library.path", ' ', property->key)) {
            OWNED char *name = format_text("java.property.%s", property->key);
            add_text(name, property->value);
        }
    }
    int64_t birth = os_wall_nanos() - os_uptime_nanos();
    add_number("sun.os.hrt.frequency", UNITS_HERTZ, NANOS_PER_SECOND);
    add_number("sun.rt.createVmBeginTime", UNITS_NONE, birth / NANOS_PER_MILLI);
    add_number("sun.rt.createVmEndTime", UNITS_NONE, (birth + boot_nanos) / NANOS_PER_MILLI);
    add_number("sun.rt.vmInitDoneTime", UNITS_NONE, (birth + boot_nanos) / NANOS_PER_MILLI);
}

static void share(void)
{
    static void *file;
    pthread_mutex_lock(&file_lock);
    if (may_create_file)
        file = counter_file_create(COUNTER_BLOCK_SIZE);
    may_create_file = false;
    pthread_mutex_unlock(&file_lock);
    if (file)
        counter_block_copy(file);
}

void counters_refresh(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!boot_nanos)
        return;
    pthread_mutex_lock(&lock);
    if (!places.count)
        add_constants();
    sample();
    share();
    pthread_mutex_unlock(&lock);
}

void counters_withdraw(void)
{
    pthread_mutex_lock(&file_lock);
    may_create_file = false;
    counter_file_remove();
    pthread_mutex_unlock(&file_lock);
}

static void rest(int64_t millis)
{
    nanosleep(&(struct timespec){millis / 1000, millis % 1000 * NANOS_PER_MILLI}, NULL);
}

static void *run_sampler(void *)
{
    rest(FIRST_REST_MILLIS);
    counters_refresh();
    counter_file_remove_stale();
    for (;;) {
        rest(flags.PerfDataSamplingInterval);
        counters_refresh();
    }
}

void counters_start(void)
{
    if (!flags.UsePerfData)
        return;
    may_create_file = !flags.PerfDisableSharedMem;
    boot_nanos = os_uptime_nanos();

    int error = os_thread_start(OS_THREAD_INTERNAL, "Counter Sampler", 0, run_sampler, NULL);
    if (error)
        fprintf(stderr, VM_NAME " warning: jps and jstat will not see this process: %s\n", strerror(error));
}
