/* runtime/sync/bias.h: granting biases, and revoking them. Private to this room.
 *
 * A biased mark holds its owner's id and an epoch. Unlike HotSpot's, the epoch belongs to the owning thread
 * and not to the class, so entering compares the mark with one word, Thread.bias_mark, and loads nothing
 * else. A bulk revocation is one handshake, like a single one: the owner moves to its next epoch, and every
 * object that was biased to it then counts as fresh. No revocation stops the world.
 */
#pragma once
#include "runtime/sync/mark.h"

/* The Thread.bias_mark of a Thread that has never locked. */
uint32_t bias_first_mark(const Thread *thread);

static inline bool bias_is_mine(const Thread *thread, uint32_t mark)
{
    return (mark & ~MARK_COLLECTOR_MASK) == thread->bias_mark && mark_payload(mark) != 0;
}

/* Whether `mark`, whose state is LOCK_BIASED, is fresh or has a bias that no longer counts. */
bool bias_is_vacant(uint32_t mark);

/* Takes back the bias in `mark`, unless the object's mark has changed meanwhile. If the owner holds the lock,
 * it goes on holding it, as a lightweight or an inflated one. Reaches a safepoint only if the owner is
 * another thread. Never throws. */
void bias_revoke(Thread *thread, Handle object, uint32_t mark);

/* The same for each lock that `owner`, the caller or a stopped thread, holds. Never reaches a safepoint. */
void bias_revoke_held(const Thread *owner);
