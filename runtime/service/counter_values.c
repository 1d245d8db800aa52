#include "runtime/service/counter_values.h"

#include "base/c_heap.h"
#include "base/options.h"
#include "base/os.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/code/outcome.h"
#include "runtime/model/loader.h"
#include "runtime/service/counter_block.h"
#include "runtime/sync/java_thread.h"
#include "runtime/sync/lock.h"
#include "runtime/thread/safepoint.h"

enum {
    NAME_SIZE = 128,
    CAUSE_SIZE = 80,
    MOST_CONSTANT_SIZE = 1024, /* as on HotSpot: a long class path must not crowd out the rest */
    CAPABILITY_DIGITS = 64,
    NORMAL_COMPILATION = 1,
    LOOP_COMPILATION = 2,
};

/* Tools choose their views by these, so they are HotSpot's for the collector that the flags name. */
typedef struct CollectorNames {
    const char *policy, *young_pauses, *full_pauses, *young_generation, *old_space;
} CollectorNames;

static const CollectorNames g1_names = {"GarbageFirst", "G1 young collection pauses",
                                        "G1 full collection pauses", "young", "space"},
                            parallel_names = {"ParScav:MSC", "Parallel young collection pauses",
                                              "Parallel full collection pauses", "new", "old"},
                            serial_names = {"Copy:MSC", "Serial young collection pauses",
                                            "Serial full collection pauses", "new", "old"};

/* Each sample names the same counters in the same order, though one during a pause stops early. The first
 * sample to name a counter adds it, and notes its place. Later samples find it by its position in that order,
 * with no look-up by name. */
static VECTOR(void *) places;
static uint32_t next_place;

static void *add_counter(const char *prefix, const char *name, CounterShape shape, const void *value,
                         size_t size)
{
    char full_name[NAME_SIZE];
    stpcpy(stpcpy(full_name, prefix), name);
    return counter_block_add(full_name, shape, value, size);
}

static void *place_of(const char *prefix, const char *name, CounterShape shape)
{
    if (next_place == places.count) {
        void *place = add_counter(prefix, name, shape, "", 0);
        VECTOR_PUSH(places, place ?: c_heap_allocate(1, shape.text_size + sizeof(int64_t)));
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

/* A moment on the clock of os_monotonic_nanos, or 0 for never, as the tools' ticks. */
static void set_moment(const char *prefix, const char *name, int64_t moment)
{
    int64_t birth = os_monotonic_nanos() - os_uptime_nanos();
    set_number(prefix, name, (CounterShape){UNITS_TICKS, COUNTER_VARIABLE, 0},
               moment ? (uint64_t)(moment - birth) : 0);
}

/* Tools divide by a capacity, and jstat prints a dash, which scripts cannot read, for a percentage of none.
 * So an empty space has one word, as on HotSpot. */
static void set_space(const char *prefix, size_t used, size_t capacity)
{
    set_bytes(prefix, "used", used);
    set_bytes(prefix, "capacity", MAX(capacity, sizeof(uintptr_t)));
}

/* As under G1, the second survivor space stands for all survivor regions. */
static void sample_memory(void)
{
    HeapUsage heap = heap_usage();
    const size_t *used = heap.space_used;
    const size_t *committed = heap.space_committed;
    set_space("sun.gc.generation.0.", heap.used - used[SPACE_OLD], heap.committed - committed[SPACE_OLD]);
    set_space("sun.gc.generation.0.space.0.", used[SPACE_EDEN], committed[SPACE_EDEN]);
    set_space("sun.gc.generation.0.space.1.", 0, 0);
    set_space("sun.gc.generation.0.space.2.", used[SPACE_SURVIVOR], committed[SPACE_SURVIVOR]);
    set_space("sun.gc.generation.1.", used[SPACE_OLD], committed[SPACE_OLD]);
    set_space("sun.gc.generation.1.space.0.", used[SPACE_OLD], committed[SPACE_OLD]);

    MetaspaceUsage metadata = metaspace_usage();
    set_space("sun.gc.metaspace.", metadata.used, metadata.committed);
    set_space("sun.gc.compressedclassspace.", metadata.class_used, metadata.class_committed);
}

static void set_collector(const char *prefix, const PauseTotals *totals)
{
    set_count(prefix, "invocations", totals->count);
    set_nanos(prefix, "time", totals->nanos);
    set_moment(prefix, "lastEntryTime", totals->last_start);
    set_moment(prefix, "lastExitTime", totals->last_end);
}

static void sample_pauses(void)
{
    HeapCounters pauses = heap_counters();
    set_collector("sun.gc.collector.0.", &pauses.young);
    set_collector("sun.gc.collector.1.", &pauses.full);
    if (flags.UseG1GC)
        set_collector("sun.gc.collector.2.", &pauses.remark);
    const PauseTotals *last = pauses.full.last_end > pauses.young.last_end ? &pauses.full : &pauses.young;
    set_text("sun.gc.", "lastCause", CAUSE_SIZE, last->last_cause ?: "No GC");
    set_level("sun.gc.policy.", "tenuringThreshold", pauses.tenuring_age);
    set_bytes("sun.gc.policy.", "desiredSurvivorSize", pauses.desired_survivor_size);
    for (int age = 0; age < HEAP_AGES; age++) {
        char digits[] = {(char)('0' + age / 10), (char)('0' + age % 10), '\0'};
        set_bytes("sun.gc.generation.0.agetable.bytes.", digits, pauses.survivor_bytes[age]);
    }
}

static void sample_classes(void)
{
    /* The boot loader's part is counted after the whole, so reading it first keeps the rest from going
     * negative. */
    size_t boot_bytes = loader_class_counts.boot_bytes;
    int64_t boot_loaded = loader_class_counts.boot_loaded;
    set_count("java.cls.", "loadedClasses", (uint64_t)loader_class_counts.loaded);
    set_count("java.cls.", "unloadedClasses", (uint64_t)loader_class_counts.unloaded);
    set_count("sun.cls.", "defineAppClasses", (uint64_t)(loader_class_counts.loaded - boot_loaded));
    set_count("sun.cls.", "verifiedClasses", (uint64_t)loader_class_counts.verified);
    set_count("sun.cls.", "linkedClasses", (uint64_t)loader_class_counts.linked);
    set_count("sun.cls.", "initializedClasses", (uint64_t)loader_class_counts.initialized);
    set_bytes("sun.cls.", "loadedBytes", loader_class_counts.loaded_bytes);
    set_bytes("sun.cls.", "unloadedBytes", loader_class_counts.unloaded_bytes);
    set_bytes("sun.cls.", "sysClassBytes", boot_bytes);
    set_bytes("sun.cls.", "appClassBytes", loader_class_counts.loaded_bytes - boot_bytes);
    set_nanos("sun.cls.", "time", loader_class_counts.nanos[CLASS_WORK_DEFINING]);
    set_nanos("sun.cls.", "classVerifyTime", loader_class_counts.nanos[CLASS_WORK_VERIFYING]);
    set_nanos("sun.cls.", "classInitTime", loader_class_counts.nanos[CLASS_WORK_INITIALIZING]);
}

static void sample_threads(void)
{
    ThreadCounts threads = java_thread_counts(NULL);
    set_count("java.threads.", "started", threads.started);
    set_level("java.threads.", "live", threads.live);
    set_level("java.threads.", "livePeak", threads.peak);
    set_level("java.threads.", "daemon", threads.daemons);
}

static void sample_locks(void)
{
    LockTotals locks = lock_totals();
    set_count("sun.rt._sync_", "Inflations", locks.inflations);
    set_count("sun.rt._sync_", "Deflations", locks.inflations - locks.monitors);
    set_level("sun.rt._sync_", "MonExtant", locks.monitors);
    set_count("sun.rt._sync_", "ContendedLockAttempts", locks.blocked_entries);
}

static void sample_safepoints(void)
{
    SafepointTotals safepoints = safepoint_totals();
    set_count("sun.rt.", "safepoints", safepoints.count);
    set_nanos("sun.rt.", "safepointTime", safepoints.nanos);
    set_nanos("sun.rt.", "safepointSyncTime", safepoints.reaching_nanos);
    set_nanos("sun.threads.", "vmOperationTime",
              MAX(safepoints.nanos - safepoints.reaching_nanos, (int64_t)0));
    set_nanos("sun.rt.", "applicationTime", os_uptime_nanos() - safepoints.nanos);
}

static void set_last_compilation(const char *prefix, const OutcomeRecord *record)
{
    set_level(prefix, "Type",
              !record->count        ? 0
              : record->last_is_osr ? LOOP_COMPILATION
                                    : NORMAL_COMPILATION);
    set_text(prefix, "Method", sizeof record->last_method, record->last_method);
}

static void set_compilations(const char *prefix, uint64_t count, const CompilationCost *cost)
{
    set_count(prefix, "Compiles", count);
    set_bytes(prefix, "Bytes", cost->bytecode_bytes);
    set_nanos(prefix, "Time", cost->nanos);
}

static void sample_compilations(void)
{
    OutcomeRecord installed = outcome_record(OUTCOME_INSTALLED);
    OutcomeRecord failed = outcome_record(OUTCOME_FAILED);
    OutcomeRecord outdated = outcome_record(OUTCOME_OUTDATED);
    set_nanos("java.ci.", "totalTime", outcome_total_nanos());
    set_count("sun.ci.", "totalCompiles", installed.count);
    set_count("sun.ci.", "totalBailouts", failed.count);
    set_count("sun.ci.", "totalInvalidates", outdated.count);
    set_compilations("sun.ci.standard", installed.count - installed.osr_count, &installed.standard_cost);
    set_compilations("sun.ci.osr", installed.osr_count, &installed.osr_cost);
    set_bytes("sun.ci.", "nmethodCodeSize",
              installed.standard_cost.code_bytes + installed.osr_cost.code_bytes);
    set_bytes("sun.ci.", "lastSize", installed.last_size);
    set_last_compilation("sun.ci.last", &installed);
    set_last_compilation("sun.ci.lastFailed", &failed);
    set_last_compilation("sun.ci.lastInvalidated", &outdated);
}

static void add_text(const char *name, const char *text)
{
    uint32_t length = (uint32_t)strnlen(text, MOST_CONSTANT_SIZE);
    counter_block_add(name, (CounterShape){UNITS_STRING, COUNTER_CONSTANT, length + 1}, text, length);
}

static void add_number(const char *prefix, const char *name, CounterUnits units, uint64_t value)
{
    add_counter(prefix, name, (CounterShape){units, COUNTER_CONSTANT, 0}, &value, sizeof value);
}

/* Nothing is set aside for a generation or for metadata, so none has a least size. */
static void add_generation(const char *prefix, size_t max)
{
    add_number(prefix, "minCapacity", UNITS_BYTES, 0);
    add_number(prefix, "maxCapacity", UNITS_BYTES, max);
}

static void add_space(const char *prefix, SpaceBounds bounds)
{
    add_number(prefix, "initCapacity", UNITS_BYTES, bounds.initial);
    add_number(prefix, "maxCapacity", UNITS_BYTES, bounds.max);
}

/* G1 gives the size of the heap as the limit of every space. */
static SpaceBounds bounds_of(HeapSpace space)
{
    SpaceBounds bounds = heap_space_bounds(space);
    return (SpaceBounds){bounds.initial, flags.UseG1GC ? flags.MaxHeapSize : bounds.max};
}

static void add_memory_sizes(void)
{
    add_generation("sun.gc.generation.0.", bounds_of(SPACE_EDEN).max);
    add_space("sun.gc.generation.0.space.0.", bounds_of(SPACE_EDEN));
    add_space("sun.gc.generation.0.space.1.", (SpaceBounds){0});
    add_space("sun.gc.generation.0.space.2.", bounds_of(SPACE_SURVIVOR));
    add_generation("sun.gc.generation.1.", bounds_of(SPACE_OLD).max);
    add_space("sun.gc.generation.1.space.0.", bounds_of(SPACE_OLD));
    add_generation("sun.gc.metaspace.",
                   flag_was_given(FLAG_MaxMetaspaceSize) ? flags.MaxMetaspaceSize : os_memory_size());
    add_generation("sun.gc.compressedclassspace.", metaspace_usage().class_reserved);
}

static void add_heap_description(void)
{
    const CollectorNames *names = flags.UseG1GC         ? &g1_names
                                  : flags.UseParallelGC ? &parallel_names
                                                        : &serial_names;
    add_text("sun.gc.policy.name", names->policy);
    add_number("sun.gc.policy.", "collectors", UNITS_NONE, flags.UseG1GC ? 1 : 2);
    add_number("sun.gc.policy.", "generations", UNITS_NONE, 2);
    add_number("sun.gc.policy.", "maxTenuringThreshold", UNITS_NONE, (uint64_t)flags.MaxTenuringThreshold);
    add_text("sun.gc.collector.0.name", names->young_pauses);
    add_text("sun.gc.collector.1.name", names->full_pauses);
    if (flags.UseG1GC)
        add_text("sun.gc.collector.2.name", "G1 concurrent cycle pauses");
    add_text("sun.gc.generation.0.name", names->young_generation);
    add_number("sun.gc.generation.0.", "spaces", UNITS_NONE, 3);
    add_number("sun.gc.generation.0.", "agetable.size", UNITS_NONE, HEAP_AGES);
    add_text("sun.gc.generation.0.space.0.name", "eden");
    add_text("sun.gc.generation.0.space.1.name", "s0");
    add_text("sun.gc.generation.0.space.2.name", "s1");
    add_text("sun.gc.generation.1.name", "old");
    add_number("sun.gc.generation.1.", "spaces", UNITS_NONE, 1);
    add_text("sun.gc.generation.1.space.0.name", names->old_space);
}

static void add_properties(void)
{
    const char *version = options_property("java.vm.version");
    OWNED char *release = text_format("%.*s", (int)strcspn(version, "+-"), version);
    OWNED char *description = text_format(VM_NAME " (%s)", version);
    add_text("java.property.java.version", release);
    add_text("sun.rt.internalVersion", description);
    add_text("sun.property.sun.boot.library.path", options_property("sun.boot.library.path"));
    VECTOR_EACH (property, options.properties) {
        if (text_after(property->key, "java.vm.") ||
            text_lists("java.home java.class.path java.library.path jdk.debug", ' ', property->key)) {
            OWNED char *name = text_format("java.property.%s", property->key);
            add_text(name, property->value);
        }
    }
}

/* The tools add these to the other classes' counts, and Kiln has no shared archive. */
static void add_shared_classes(void)
{
    add_number("java.cls.", "sharedLoadedClasses", UNITS_EVENTS, 0);
    add_number("java.cls.", "sharedUnloadedClasses", UNITS_EVENTS, 0);
    add_number("sun.cls.", "sharedLoadedBytes", UNITS_BYTES, 0);
    add_number("sun.cls.", "sharedUnloadedBytes", UNITS_BYTES, 0);
}

static int64_t birth_nanos; /* since the epoch */

static void add_constants(void)
{
    OWNED char *arguments = text_join(options.arguments.at, options.arguments.count, " ");
    OWNED char *capabilities = text_format("%d%0*d", !flags.DisableAttachMechanism, CAPABILITY_DIGITS - 1, 0);
    add_text("java.rt.vmArgs", arguments);
    add_text("java.rt.vmFlags", "");
    add_text("sun.rt.javaCommand", options_property("sun.java.command") ?: "");
    add_text("sun.rt.jvmCapabilities", capabilities);
    birth_nanos = os_wall_nanos() - os_uptime_nanos();
    add_number("sun.rt.", "createVmBeginTime", UNITS_NONE, (uint64_t)(birth_nanos / NANOS_PER_MILLI));
    add_number("sun.os.", "hrt.frequency", UNITS_HERTZ, NANOS_PER_SECOND);
    add_properties();
    add_heap_description();
    add_memory_sizes();
    add_shared_classes();
}

void counter_values_sample(int64_t boot_nanos)
{
    bool is_first = places.count == 0;
    if (is_first)
        add_constants();
    next_place = 0;
    uint64_t boot_millis = boot_nanos ? (uint64_t)((birth_nanos + boot_nanos) / NANOS_PER_MILLI) : 0;
    set_level("sun.rt.", "createVmEndTime", boot_millis);
    set_level("sun.rt.", "vmInitDoneTime", boot_millis);
    set_nanos("sun.os.", "hrt.ticks", os_uptime_nanos());

    /* During a pause the sample ends here. Reading the heap's figures would block until the pause ends, and
     * the program's other figures do not change meanwhile. */
    const char *cause = is_first ? NULL : heap_pause_cause();
    set_text("sun.gc.", "cause", CAUSE_SIZE, cause ?: "No GC");
    if (cause)
        return;
    sample_memory();
    sample_pauses();
    sample_classes();
    sample_threads();
    sample_locks();
    sample_safepoints();
    sample_compilations();
}
