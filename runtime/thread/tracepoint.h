/* runtime/thread/tracepoint.h: the places where the VM tells agents and Flight Recorder what it does.
 *
 *   TRACE(thread, TRACE_CLASS_PREPARED, .class = class);
 *
 * One place serves every tracer, and costs a load and a branch while none listens. Unlike a hook, a
 * listener only observes: it never throws, and leaves a pending exception as it found it.
 *
 * A listener runs on the thread that passes the point. Unless the point's comment says otherwise, that thread
 * is running and holds none of the VM's locks, and the listener may reach a safepoint and run Java. A
 * listener may still be called just after it has stopped listening.
 */
#pragma once
#include "runtime/thread/thread.h"

/* Each comment names the members of Trace that the point sets. */
typedef enum Tracepoint : uint8_t {
    /* ---- Classes. ---- */
    TRACE_CLASS_LOADED,    /* class, began */
    TRACE_CLASS_PREPARED,  /* class */
    TRACE_CLASS_UNLOADED,  /* class, which has no mirror. With no thread, in a pause or not */
    TRACE_METASPACE_FREED, /* space. Likewise, after the point above has passed for all that die with it */

    /* ---- Threads and locks. ---- */
    TRACE_THREAD_STARTED, /* of a platform thread, which has its java.lang.Thread at both points */
    TRACE_THREAD_ENDING,
    TRACE_VIRTUAL_THREAD_STARTED, /* at both points it is mounted, and has no frame */
    TRACE_VIRTUAL_THREAD_ENDING,
    TRACE_MONITOR_CONTENDED, /* object. Spinning for it has failed */
    TRACE_MONITOR_ENTERED,   /* object, began, peer, is_pinned. After TRACE_MONITOR_CONTENDED */
    TRACE_MONITOR_WAITING,   /* object, timeout_nanos */
    TRACE_MONITOR_WAITED,    /* object, began, timeout_nanos, has_timed_out, peer, is_pinned */
    TRACE_PARKED,            /* began, timeout_nanos or until_millis, is_pinned. Afterwards */
    TRACE_SLEPT,             /* began, timeout_nanos. Afterwards */

    /* ---- The heap. ---- */
    TRACE_PAUSE_BEGUN, /* pause. In it, with no thread, so the listener must not ask for the heap's sizes */
    TRACE_PAUSE_ENDING,
    /* object, size, weight. The object is not yet constructed, and the VM may hold a lock of a class loader.
     * To listen, see object/sampling.h. */
    TRACE_ALLOCATION_SAMPLED,
    TRACE_ALLOCATED_BY_VM, /* object, size. One that Java has asked for, but with no instruction */
    TRACE_OUT_OF_MEMORY,   /* message. Before the error is made */

    /* ---- Compiled code. ---- */
    TRACE_CODE_INSTALLED, /* code, began (its compilation). The listener must not block or reach a safepoint
                           */
    TRACE_CODE_FREED,     /* code, whose method may be gone. Likewise, and with no thread */
    TRACE_PIECE_MADE,     /* message (its name), address, size: see code/piece.h. Likewise, with no thread */

    /* ---- The VM's own work. The listener must not reach a safepoint. ---- */
    TRACE_COMPILED,         /* method, compilation, began */
    TRACE_DEOPTIMIZED,      /* code, method, bci, cause */
    TRACE_SAFEPOINT_ENDED,  /* cause, began. With no thread */
    TRACE_SYSTEM_GC,        /* began. Afterwards */
    TRACE_THREAD_REQUESTED, /* object: the platform thread that this one is about to start */

    TRACEPOINT_COUNT
} Tracepoint;

typedef enum Tracer : uint8_t {
    TRACER_AGENTS,
    TRACER_DEBUGGER, /* which keeps each thread in the mode that agents' events need */
    TRACER_RECORDER,
    TRACER_RECORDER_CONSTANTS, /* which keeps track of what the recorder's events refer to */
    TRACER_AOT_NAMES,
    TRACER_AOT_PROFILES,
    TRACER_COUNT
} Tracer;

/* Another thread's java.lang.Thread, which may since have ended or been unmounted. It is no root, and so is
 * forgotten at the next safepoint. {0} is none. */
typedef struct TracePeer {
    const Object *object;
    uint32_t safepoint_count;
} TracePeer;

/* For both, the caller is running. The first gives its own thread, and the second may give NULL. */
TracePeer tracepoint_as_peer(void);
const Object *tracepoint_peer_object(TracePeer peer);

typedef struct Trace {
    Tracepoint point;
    Handle object;
    Class *class;
    const Metaspace *space;
    const Code *code;
    const void *address;
    const Method *method;
    uint32_t bci;
    const char *cause;                          /* a constant */
    const struct CompilationFacts *compilation; /* code/outcome.h */
    int64_t began;                              /* see tracepoint_clock */

    int64_t timeout_nanos; /* 0 if there is none */
    int64_t until_millis;  /* of the epoch; likewise */
    bool has_timed_out;
    bool is_pinned; /* a virtual thread has blocked its carrier */
    TracePeer peer; /* that owned the monitor, or notified */

    size_t size;
    size_t weight;                 /* the bytes that the thread has allocated since its last sample */
    const struct HeapPause *pause; /* gc/heap.h */
    const char *message;
} Trace;

/* `thread` is NULL where the point has none. */
typedef void TraceListener(Thread *thread, const Trace *trace);

/* Sets the tracer's one listener at the point, or with NULL removes it. Any thread may call. */
void tracepoint_listen(Tracepoint point, Tracer tracer, TraceListener *listener);

/* For each point, a bit for each tracer that listens. */
extern _Atomic uint8_t tracepoint_tracers[TRACEPOINT_COUNT];

static inline bool tracepoint_is_on(Tracepoint point)
{
    return UNLIKELY(atomic_load_explicit(&tracepoint_tracers[point], memory_order_relaxed));
}

/* A value for Trace.began: the time by os_monotonic_nanos, or 0 while nobody listens at the point. */
int64_t tracepoint_clock(Tracepoint point);

void tracepoint_fire(Thread *thread, const Trace *trace);
/* The same for one tracer alone. */
void tracepoint_tell(Tracer tracer, Thread *thread, const Trace *trace);

/* The members are evaluated only if somebody listens. */
#define TRACE(thread, tracepoint, ...)                                                                  \
    (tracepoint_is_on(tracepoint) ? tracepoint_fire(thread, &(Trace){.point = tracepoint, __VA_ARGS__}) \
                                  : (void)0)
