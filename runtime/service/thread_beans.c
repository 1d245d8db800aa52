/* ThreadMXBean. The library has checked that ids are positive, and that the arrays' lengths agree. */
#include "runtime/service/management.h"

#include "base/os.h"
#include "runtime/jdk/stack_trace.h"
#include "runtime/link/load.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/call.h"
#include "runtime/service/deadlock.h"
#include "runtime/service/thread_report.h"
#include "runtime/sync/java_thread.h"
#include "runtime/thread/safepoint.h"

#include <string.h>
#include <time.h>

enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000, UNKNOWN = -1 };

/* Does nothing if an exception is pending, so that a run of these needs one test at its end. */
static Handle new_array(Thread *thread, const char *element_class, size_t length)
{
    return handle_new(thread, thread->exception ? NULL : management_array(thread, element_class, length));
}

static Object *thread_info_object(Thread *thread, const ThreadReport *report)
{
    HANDLE_SCOPE(thread);
    Handle trace = handle_new(thread, stack_trace_of_snapshot(thread, &report->trace));
    Handle monitors = new_array(thread, "java/lang/Object", report->monitors.count);
    Handle synchronizers = new_array(thread, "java/lang/Object", report->synchronizers.count);
    Object *depths = thread->exception ? NULL
                                       : allocate_array(thread, known_primitive_arrays[TYPE_INT],
                                                        (int32_t)report->monitors.count);
    if (!depths)
        return NULL;
    for (uint32_t i = 0; i < report->monitors.count; i++) {
        array_set(thread, handle_get(monitors), (int32_t)i, handle_get(report->monitors.at[i].object));
        ARRAY_ELEMENTS(int32_t, depths)[i] = report->monitors.at[i].depth;
    }
    for (uint32_t i = 0; i < report->synchronizers.count; i++)
        array_set(thread, handle_get(synchronizers), (int32_t)i, handle_get(report->synchronizers.at[i]));
    int32_t state = report->status | (report->is_suspended ? STATE_SUSPENDED : 0) |
                    (report->is_in_native ? STATE_IN_NATIVE : 0);
    return call_library_constructor(
        thread, UPCALL_ThreadInfo_new,
        ARGUMENTS({.handle = report->thread}, {.i = state}, {.handle = report->awaited},
                  {.handle = report->awaited_owner}, {.j = (int64_t)report->blocked_count},
                  {.j = report->blocked_millis}, {.j = (int64_t)report->waited_count},
                  {.j = report->waited_millis}, {.handle = trace}, {.handle = monitors},
                  {.handle = handle_new(thread, depths)}, {.handle = synchronizers}));
}

/* Fills `results`, or a new array if that is null. `ids` may be null too. */
static Object *describe_threads(Thread *thread, const Object *ids, ReportRequest request, Handle results)
{
    SCRATCH_ARENA(scratch);
    if (ids) {
        request.id_count = (size_t)array_length(ids);
        request.ids = arena_copy(&scratch, ARRAY_ELEMENTS(int64_t, ids), request.id_count * sizeof(int64_t));
    }
    ThreadReports reports = thread_reports_take(thread, request);
    if (!handle_get(results))
        results = new_array(thread, known_class_names[KNOWN_ThreadInfo], reports.count);
    for (uint32_t i = 0; i < reports.count && !thread->exception; i++) {
        const Object *info =
            handle_get(reports.at[i].thread) ? thread_info_object(thread, &reports.at[i]) : NULL;
        array_set(thread, handle_get(results), (int32_t)i, info);
    }
    thread_reports_release(&reports);
    return handle_get(results);
}

static jint thread_info(JNIEnv *env, jlongArray ids, jint depth, jobjectArray results)
{
    JVM_ENTRY(env);
    describe_threads(thread, jni_object(ids), (ReportRequest){.depth = depth}, jni_handle(results));
    return 0;
}

static jobjectArray dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers,
                                 jint depth)
{
    JVM_ENTRY(env);
    ReportRequest request = {.depth = depth, .monitors = monitors, .synchronizers = synchronizers};
    return JVM_RESULT(describe_threads(thread, jni_object(ids), request, NULL_HANDLE));
}

static jobjectArray deadlocks(JNIEnv *env, jboolean monitors_only)
{
    JVM_ENTRY(env);
    VECTOR(Handle) members = {0};
    safepoint_begin(thread, "FindDeadlocks");
    Deadlocks cycles = deadlock_find(!monitors_only);
    VECTOR_EACH (member, cycles)
        if (*member)
            VECTOR_PUSH(members, handle_new(thread, (*member)->object));
    safepoint_end();
    VECTOR_FREE(cycles);

    Object *array = members.count ? management_array(thread, "java/lang/Thread", members.count) : NULL;
    for (uint32_t i = 0; array && i < members.count; i++)
        array_set(thread, array, (int32_t)i, handle_get(members.at[i]));
    VECTOR_FREE(members);
    return JVM_RESULT(array);
}

static jobjectArray monitor_deadlocks(JNIEnv *env)
{
    return deadlocks(env, true);
}

typedef int64_t Measure(const Thread *target);

static int64_t allocated_bytes(const Thread *target)
{
    return (int64_t)heap_allocated_by(&target->mutator);
}

/* Replaces each id with its thread's measure. */
static void measure_in_place(Thread *thread, int64_t *values, size_t count, Measure *measure)
{
    registry_lock(thread);
    for (size_t i = 0; i < count; i++) {
        const Thread *target = java_thread_with_id(values[i]);
        values[i] = target ? measure(target) : UNKNOWN;
    }
    registry_unlock();
}

/* Id 0 is the caller. */
static jlong measure_one(JNIEnv *env, int64_t id, Measure *measure)
{
    JVM_ENTRY(env);
    if (id == 0)
        return measure(thread);
    measure_in_place(thread, &id, 1, measure);
    return id;
}

static void measure_many(JNIEnv *env, jlongArray ids, jlongArray results, Measure *measure)
{
    JVM_ENTRY(env);
    SCRATCH_ARENA(scratch);
    size_t count = (size_t)MIN(array_length(jni_object(ids)), array_length(jni_object(results)));
    int64_t *values = arena_copy(&scratch, ARRAY_ELEMENTS(int64_t, jni_object(ids)), count * sizeof *values);
    measure_in_place(thread, values, count, measure);
    memcpy(ARRAY_ELEMENTS(int64_t, jni_object(results)), values, count * sizeof *values);
}

static jlong thread_allocation(JNIEnv *env, jlong id)
{
    return measure_one(env, id, allocated_bytes);
}

static void thread_allocations(JNIEnv *env, jlongArray ids, jlongArray results)
{
    measure_many(env, ids, results, allocated_bytes);
}

static jlong total_allocation(JNIEnv *env)
{
    JVM_ENTRY(env);
    return (jlong)heap_allocated_by_all();
}

static jlong thread_total_time(JNIEnv *env, jlong id)
{
    return measure_one(env, id, registry_cpu_nanos);
}

static jlong thread_time(JNIEnv *env, jlong id, jboolean with_system)
{
    return measure_one(env, id, with_system ? registry_cpu_nanos : registry_user_nanos);
}

static void thread_times(JNIEnv *env, jlongArray ids, jlongArray results, jboolean with_system)
{
    measure_many(env, ids, results, with_system ? registry_cpu_nanos : registry_user_nanos);
}

void management_reset_wait_times(Thread *thread)
{
    safepoint_begin(thread, "ResetWaitTimes");
    for (uint32_t i = 0; i < registry_thread_count(); i++) {
        registry_thread_at(i)->blocked_nanos = registry_thread_at(i)->waited_nanos = 0;
        registry_thread_at(i)->status_since = os_monotonic_nanos();
    }
    safepoint_end();
}

void management_add_thread_beans(Management *table)
{
    table->thread_info = thread_info;
    table->dump_threads = dump_threads;
    table->deadlocks = deadlocks;
    table->monitor_deadlocks = monitor_deadlocks;
    table->thread_allocation = thread_allocation;
    table->thread_allocations = thread_allocations;
    table->total_allocation = total_allocation;
    table->thread_total_time = thread_total_time;
    table->thread_time = thread_time;
    table->thread_times = thread_times;
}
