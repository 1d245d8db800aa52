#include "runtime/service/thread_report.h"

#include "base/map.h"
#include "base/os.h"
#include "gc/heap.h"
#include "runtime/frame/walk.h"
#include "runtime/model/known.h"
#include "runtime/service/deadlock.h"
#include "runtime/sync/java_thread.h"
#include "runtime/thread/safepoint.h"

static void add_monitor(Thread *thread, const Thread *target, ThreadReport *report, Object *object,
                        int32_t depth)
{
    if (object && object != target->awaited)
        VECTOR_PUSH(report->monitors, (HeldMonitor){handle_new(thread, object), depth});
}

static void find_monitors(Thread *thread, Thread *target, ThreadReport *report)
{
    uint32_t depth = 0;
    for (StackWalk walk = walk_start_with_locks(target);
         depth < report->trace.frames.count && walk_next(&walk);) {
        if (walk.method != report->trace.frames.at[depth].method)
            continue;
        for (uint32_t i = walk.lock_count; i-- > 0;)
            add_monitor(thread, target, report, target->locks.base[walk.first_lock + i], (int32_t)depth);
        depth++;
    }
    VECTOR_EACH (object, target->jni_holds)
        add_monitor(thread, target, report, *object, -1);
}

static ThreadReport report_on(Thread *thread, Thread *target, const ReportRequest *request)
{
    bool is_timed = java_thread_times_waits;
    if (is_timed)
        java_thread_account_wait(target);
    ThreadReport report = {
        .thread = handle_new(thread, target->object),
        .status = KNOWN_FIELD(int32_t, target->object, Thread_threadStatus),
        .is_in_native = target->state == THREAD_IN_NATIVE,
        .is_suspended = target->poll & POLL_SUSPEND,
        .blocked_count = target->blocked_count,
        .waited_count = target->waited_count,
        .blocked_millis = is_timed ? target->blocked_nanos / NANOS_PER_MILLI : -1,
        .waited_millis = is_timed ? target->waited_nanos / NANOS_PER_MILLI : -1,
    };
    Obstacle obstacle = deadlock_obstacle(target);
    report.awaited = handle_new(thread, obstacle.object);
    report.awaited_owner = handle_new(thread, obstacle.owner ? obstacle.owner->object : NULL);
    if (request->depth != 0)
        report.trace = backtrace_snapshot(target, request->depth < 0 ? 0 : (uint32_t)request->depth);
    if (request->monitors)
        find_monitors(thread, target, &report);
    return report;
}

typedef struct SynchronizerSearch {
    Thread *thread;
    Map reports; /* by java.lang.Thread; empty for a search that only counts */
    size_t held;
} SynchronizerSearch;

static void consider_synchronizer(Object *object, void *context)
{
    SynchronizerSearch *search = context;
    const Object *owner = deadlock_synchronizer_owner(object);
    ThreadReport *report = owner ? map_get(&search->reports, (uintptr_t)owner) : NULL;
    search->held += owner != NULL;
    if (report)
        VECTOR_PUSH(report->synchronizers,
                    handle_new(search->thread, barrier_keep_alive(&search->thread->mutator, object)));
}

static size_t find_synchronizers(Thread *thread, ThreadReports reports)
{
    SynchronizerSearch search = {.thread = thread};
    VECTOR_EACH (report, reports)
        if (handle_get(report->thread))
            map_put(&search.reports, (uintptr_t)handle_get(report->thread), report);
    heap_each_object(consider_synchronizer, &search);
    map_release(&search.reports);
    return search.held;
}

/* A walk of the heap meets dead objects, whose references may dangle. So if there is any synchronizer to
 * list, a collection comes first. */
static bool prepare_for_synchronizers(Thread *thread)
{
    heap_begin_inspection(&thread->mutator);
    bool any_held = find_synchronizers(thread, (ThreadReports){0}) > 0;
    heap_end_inspection(&thread->mutator);
    if (any_held)
        heap_collect(&thread->mutator, GC_CAUSE_HEAP_INSPECTION);
    return any_held;
}

static ThreadReports report_on_stopped(Thread *thread, ReportRequest request)
{
    ThreadReports reports = {0};
    Map by_id = {0};
    for (uint32_t i = 0; i < thread_count(); i++) {
        Thread *target = thread_at(i);
        int64_t id = target->object ? KNOWN_FIELD(int64_t, target->object, Thread_tid) : 0;
        if (id && request.ids)
            map_put(&by_id, (uintptr_t)id, target);
        else if (id)
            VECTOR_PUSH(reports, report_on(thread, target, &request));
    }
    for (size_t i = 0; request.ids && i < request.id_count; i++) {
        Thread *target = map_get(&by_id, (uintptr_t)request.ids[i]);
        VECTOR_PUSH(reports, target ? report_on(thread, target, &request) : (ThreadReport){0});
    }
    map_release(&by_id);
    return reports;
}

ThreadReports thread_reports_take(Thread *thread, ReportRequest request)
{
    ThreadReports reports;
    if (request.synchronizers && prepare_for_synchronizers(thread)) {
        heap_begin_inspection(&thread->mutator);
        reports = report_on_stopped(thread, request);
        find_synchronizers(thread, reports);
        heap_end_inspection(&thread->mutator);
    } else {
        safepoint_begin(thread, "ThreadDump");
        reports = report_on_stopped(thread, request);
        safepoint_end();
    }
    return reports;
}

void thread_reports_release(ThreadReports *reports)
{
    VECTOR_EACH (report, *reports) {
        backtrace_release(&report->trace);
        VECTOR_FREE(report->monitors);
        VECTOR_FREE(report->synchronizers);
    }
    VECTOR_FREE(*reports);
}
