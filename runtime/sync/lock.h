/* runtime/sync/lock.h: monitors, as bytecode and compiled code use them.
 *
 * Every hold is an entry of the thread's LockStack, so a frame needs to know only how many it has.
 */
#pragma once
#include "runtime/thread/thread.h"

/* `object` is not null. Pushes an entry, and may block. Never throws. */
void lock_enter(Thread *thread, Object *object);

/* Gives up the newest hold. Never blocks, throws or reaches a safepoint. */
void lock_exit_newest(Thread *thread);

/* Gives up the newest hold on `object` among the entries from `floor` on, and says if there was one.
 * Never blocks, throws or reaches a safepoint. */
bool lock_exit(Thread *thread, Object *object, size_t floor);

/* Takes a lock that compiled code left out, on an object that no other thread can have locked, and puts
 * its entry at `position`, below the newer ones. Never blocks, throws or reaches a safepoint. */
void lock_restore(Thread *thread, Object *object, size_t position);

static inline size_t lock_depth(const Thread *thread)
{
    return (size_t)(thread->locks.top - thread->locks.base);
}

/* Never zero. Never throws. */
int32_t lock_identity_hash(Thread *thread, Object *object);
