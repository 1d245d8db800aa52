/* runtime/jdk/stack_trace.h: frames as the library's StackTraceElements. */
#pragma once
#include "runtime/frame/backtrace.h"

/* A new StackTraceElement[]. */
Object *stack_trace_of_snapshot(Thread *thread, const TraceSnapshot *snapshot);
