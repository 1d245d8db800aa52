/* runtime/service/deadlock.h: who waits for whom. Nothing here reaches a safepoint. */
#pragma once
#include "runtime/sync/java_thread.h"

/* What keeps a thread from going on. */
typedef struct Obstacle {
    ThreadStatus status;
    Object *object; /* the monitor that it waits on or for, or its parkBlocker; else NULL */
    Object *owner;  /* a java.lang.Thread, which may have ended; NULL if there is none */
    bool is_monitor;
    bool needs_safepoint; /* to learn the owner */
} Obstacle;

/* The caller is running, and `target` may be too, in which case this is what held it up a moment ago.
 * `object` is its java.lang.Thread. If it carries a virtual thread, this is what holds that one up. A monitor
 * that a virtual thread owns counts as its carrier's, and as nobody's while it has none. */
Obstacle deadlock_obstacle(const Thread *target, const Object *object);

/* The threads of each cycle in the order in which they wait for each other, with a NULL after each cycle. */
typedef VECTOR(Thread *) Deadlocks;

/* Only cycles of platform threads count, as ThreadMXBean specifies. The caller owns a safepoint, and frees
 * the result. */
Deadlocks deadlock_find(bool follows_synchronizers);
