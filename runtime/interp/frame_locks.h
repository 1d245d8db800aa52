/* runtime/interp/frame_locks.h: the entries of the lock stack that belong to the newest frame.
 *
 * These apply only to a method that uses_locks.
 */
#pragma once
#include "runtime/interp/cell.h"
#include "runtime/sync/lock.h"

static inline size_t frame_lock_count(const Thread *thread, const InterpretedFrame *frame)
{
    return lock_depth(thread) - frame->lock_floor;
}

/* Takes a synchronized method's lock. The frame is published. */
static inline void frame_begin_locking(Thread *thread, InterpretedFrame *frame)
{
    const Method *method = interpreted_method(frame);
    frame->lock_floor = lock_depth(thread);
    if (method->access & ACC_SYNCHRONIZED)
        lock_enter(thread, method_is_static(method) ? method->holder->mirror : frame->slots[0].object,
                   method->access & ACC_NATIVE ? STAYS_MOUNTED : MAY_UNMOUNT);
}

/* Releases all of the frame's lock entries. False if their number is not the one that it began with, one for
 * a synchronized method and otherwise none, which is an IllegalMonitorStateException. */
static inline bool frame_end_locking(Thread *thread, const InterpretedFrame *frame)
{
    size_t count = frame_lock_count(thread, frame);
    for (size_t i = 0; i < count; i++)
        lock_exit_newest(thread);
    return count == (interpreted_method(frame)->access & ACC_SYNCHRONIZED ? 1 : 0);
}
