/* runtime/service/thread_report.h: what threads are doing, what they hold and what they wait for.
 *
 * The handles in a report belong to the caller's handle scope.
 */
#pragma once
#include "runtime/frame/backtrace.h"

typedef struct HeldMonitor {
    Handle object;
    int32_t depth; /* of the frame in the trace; -1 if JNI entered it */
} HeldMonitor;

typedef VECTOR(HeldMonitor) HeldMonitors;

/* The monitors of the frames in `trace`, which was taken from the same new walk, but for that of `except`.
 * Never reaches a safepoint. */
HeldMonitors thread_report_monitors(Thread *thread, StackWalk walk, const TraceSnapshot *trace,
                                    const Object *except);

typedef struct ThreadReport {
    Handle thread;  /* its java.lang.Thread */
    int32_t status; /* Thread.threadStatus */
    bool is_in_native, is_suspended;
    Handle awaited; /* a monitor's object, or what it parked on */
    Handle awaited_owner;
    uint64_t blocked_count, waited_count;
    int64_t blocked_millis, waited_millis; /* -1 unless they are being measured */
    TraceSnapshot trace;
    HeldMonitors monitors;
    VECTOR(Handle) synchronizers;
} ThreadReport;

typedef VECTOR(ThreadReport) ThreadReports;

typedef struct ReportRequest {
    const int64_t *ids; /* NULL asks for every thread */
    size_t id_count;
    int32_t depth; /* most frames; -1 for all */
    bool monitors;
    bool synchronizers; /* this walks the whole heap */
} ReportRequest;

/* One for each id, with a null `thread` if no live thread has it. It stops only what it must: nobody for a
 * request without stacks, one thread for one stack, and the world for several, which then show one instant.
 * Never throws. */
ThreadReports thread_reports_take(Thread *thread, ReportRequest request);
void thread_reports_release(ThreadReports *reports);
