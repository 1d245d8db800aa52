/* runtime/service/deadlock.h: who waits for whom. The caller of each function owns a safepoint. */
#pragma once
#include "runtime/thread/thread.h"

/* What keeps a thread from going on. */
typedef struct Obstacle {
    Object *object; /* the monitor that it waits on or for, or its parkBlocker; else NULL */
    Thread *owner;  /* NULL if there is none */
    bool is_monitor;
} Obstacle;

Obstacle deadlock_obstacle(const Thread *target);

/* The java.lang.Thread that owns a java.util.concurrent synchronizer; NULL if `object` is none, or is free.
 */
Object *deadlock_synchronizer_owner(const Object *object);

/* The threads of each cycle in the order in which they wait for each other, with a NULL after each cycle. */
typedef VECTOR(Thread *) Deadlocks;

/* The caller frees the result. */
Deadlocks deadlock_find(bool follows_synchronizers);
