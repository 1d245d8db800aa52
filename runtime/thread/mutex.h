/* runtime/thread/mutex.h: a lock and a condition that a running thread can wait on without holding up a
 * safepoint. {0} is a fresh one of either, and neither needs destroying.
 *
 * `thread` is the caller, in any state, or NULL if it is not attached. A running caller may reach a safepoint
 * while it waits, but takes the mutex only once it runs again. So a mutex that is never held across a
 * safepoint is free at every safepoint. Nothing here throws. A lock that guards a few instructions with no
 * safepoint among them can be a plain pthread mutex, which never reaches one.
 */
#pragma once
#include "base/os.h"
#include "runtime/thread/thread.h"

/* Not recursive. */
typedef struct Mutex {
    _Atomic uint32_t word;
} Mutex;

typedef struct Condition {
    _Atomic uint32_t generation;
    uint32_t waiters;
} Condition;

void mutex_lock(Thread *thread, Mutex *mutex);
void mutex_unlock(Mutex *mutex);

/* Waits for at most `nanos`, or OS_FOREVER. May return early, so the caller loops. */
void mutex_condition_wait(Thread *thread, Condition *condition, Mutex *mutex, int64_t nanos);

/* The caller holds the mutex. */
void mutex_condition_signal(Condition *condition);
void mutex_condition_broadcast(Condition *condition);
