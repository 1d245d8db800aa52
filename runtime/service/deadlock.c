#include "runtime/service/deadlock.h"

#include "base/c_heap.h"
#include "base/text.h"
#include "runtime/service/synchronizers.h"
#include "runtime/sync/lock.h"

static Obstacle monitor_obstacle(const Thread *target, ThreadStatus status)
{
    Object *awaited = __atomic_load_n(&target->awaited, __ATOMIC_ACQUIRE); /* see monitor_set_awaited */
    if (!awaited)
        return (Obstacle){.status = STATUS_RUNNABLE}; /* it has yet to wait, or has just finished */
    Thread *owner = NULL;
    bool is_known = lock_find_owner(awaited, &owner);
    return (Obstacle){status, awaited,
                      owner && owner != target ? __atomic_load_n(&owner->object, __ATOMIC_RELAXED) : NULL,
                      .is_monitor = true, .needs_safepoint = !is_known};
}

Obstacle deadlock_obstacle(const Thread *target, const Object *object)
{
    ThreadStatus status = java_thread_status_of(object);
    if (status == STATUS_BLOCKED || status == STATUS_WAITING || status == STATUS_TIMED_WAITING)
        return monitor_obstacle(target, status);
    bool is_parked = status == STATUS_PARKED || status == STATUS_TIMED_PARKED;
    Object *blocker =
        is_parked ? KNOWN_REF(java_thread_carried_by(target) ?: object, Thread_parkBlocker) : NULL;
    return (Obstacle){
        .status = status, .object = blocker, .owner = blocker ? synchronizers_owner(blocker) : NULL};
}

/* A thread in Object.wait is held up by the monitor's owner only once it has been woken. */
static Thread *waits_for(const Thread *target, bool follows_synchronizers)
{
    if (!target->object || java_thread_carried_by(target))
        return NULL;
    Obstacle obstacle = deadlock_obstacle(target, target->object);
    bool counts = obstacle.is_monitor ? obstacle.status == STATUS_BLOCKED : follows_synchronizers;
    return counts && obstacle.owner ? java_thread_of(obstacle.owner) : NULL;
}

/* A thread waits for at most one other, so a path that meets itself has found a cycle. */
Deadlocks deadlock_find(bool follows_synchronizers)
{
    Deadlocks cycles = {0};
    OWNED uint32_t *path_of = c_heap_allocate(registry_thread_count(), sizeof *path_of);
    for (uint32_t path = 1; path <= registry_thread_count(); path++) {
        Thread *target = registry_thread_at(path - 1);
        for (; target && !path_of[target->list_index]; target = waits_for(target, follows_synchronizers))
            path_of[target->list_index] = path;
        if (!target || path_of[target->list_index] != path)
            continue;
        Thread *member = target;
        do {
            VECTOR_PUSH(cycles, member);
            member = waits_for(member, follows_synchronizers);
        } while (member != target);
        VECTOR_PUSH(cycles, NULL);
    }
    return cycles;
}
