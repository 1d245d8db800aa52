#include "runtime/service/deadlock.h"

#include "base/text.h"
#include "runtime/sync/java_thread.h"
#include "runtime/sync/lock.h"

Object *deadlock_synchronizer_owner(const Object *object)
{
    const Class *class = known_classes[KNOWN_AbstractOwnableSynchronizer];
    if (!class || !class_is_subtype(object_class(object), class))
        return NULL;
    return KNOWN_REF(object, AbstractOwnableSynchronizer_exclusiveOwnerThread);
}

Obstacle deadlock_obstacle(const Thread *target)
{
    if (target->awaited) {
        Thread *owner = lock_owner(target->awaited);
        return (Obstacle){target->awaited, owner == target ? NULL : owner, .is_monitor = true};
    }
    ThreadStatus status = java_thread_status(target);
    if (status != STATUS_PARKED && status != STATUS_TIMED_PARKED)
        return (Obstacle){0};
    Object *blocker = KNOWN_REF(target->object, Thread_parkBlocker);
    const Object *owner = blocker ? deadlock_synchronizer_owner(blocker) : NULL;
    return (Obstacle){.object = blocker, .owner = owner ? java_thread_of(owner) : NULL};
}

/* A thread in Object.wait is held up by the monitor's owner only once it has been woken. */
static Thread *waits_for(const Thread *target, bool follows_synchronizers)
{
    Obstacle obstacle = deadlock_obstacle(target);
    bool counts = obstacle.is_monitor ? java_thread_status(target) == STATUS_BLOCKED : follows_synchronizers;
    return counts && obstacle.owner && obstacle.owner->object ? obstacle.owner : NULL;
}

/* A thread waits for at most one other, so a path that meets itself has found a cycle. */
Deadlocks deadlock_find(bool follows_synchronizers)
{
    Deadlocks cycles = {0};
    OWNED uint32_t *path_of = allocate_zeroed(thread_count(), sizeof *path_of);
    for (uint32_t path = 1; path <= thread_count(); path++) {
        Thread *target = thread_at(path - 1);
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
