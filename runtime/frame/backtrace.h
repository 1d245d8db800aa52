/* runtime/frame/backtrace.h: a stack's methods and bcis, kept in the heap.
 *
 * A backtrace is an object that only this module looks into. It keeps the classes of its frames alive.
 */
#pragma once
#include "base/vector.h"
#include "runtime/frame/walk.h"

typedef struct TraceFrame {
    Method *method;
    uint32_t bci;
} TraceFrame;

/* Sets a Throwable's backtrace and depth from the current stack, without the frames that are making it.
 * Never throws: with no room on the heap the trace stays empty. */
void backtrace_fill(Thread *thread, Handle throwable);

/* Sets aside a few OutOfMemoryErrors with room for a short trace, so that the first ones on a full heap still
 * say where they were thrown. */
bool backtrace_start(Thread *thread);
/* hooks.reserved_error: takes one of them. */
Object *backtrace_take_reserved_error(Thread *thread);

/* A trace outside the heap. `class_roots` has a global handle to the mirror of each class in it that could be
 * unloaded, which keeps the Methods valid until backtrace_release. */
typedef struct TraceSnapshot {
    VECTOR(TraceFrame) frames;
    VECTOR(Handle) class_roots;
} TraceSnapshot;

/* The frames of a new walk, hidden ones too; at most `limit`, unless that is 0. Never reaches a safepoint. */
TraceSnapshot backtrace_snapshot(StackWalk walk, uint32_t limit);
void backtrace_drop_hidden(TraceSnapshot *snapshot);
void backtrace_release(TraceSnapshot *snapshot);

/* 0 for null. Frames count from the newest. None of these reaches a safepoint. */
uint32_t backtrace_depth(const Object *backtrace);
TraceFrame backtrace_frame(const Object *backtrace, uint32_t index);
/* Whether the first frame is the one that made the Throwable, and not the caller of a hidden one. */
bool backtrace_starts_at_thrower(const Object *backtrace);

/* Whether traces leave out the frames of `method`. */
bool backtrace_hides(const Method *method);
