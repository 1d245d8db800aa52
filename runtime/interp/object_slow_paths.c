/* runtime/interp/object_slow_paths.c: allocation that needs the collector, and monitors. */
#include "runtime/interp/frame_locks.h"
#include "runtime/interp/machine.h"
#include "runtime/link/resolve.h"
#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"

enum { MAX_DIMENSIONS = 255 };

STEP produce_or_unwind(Machine *m, const Object *object)
{
    drop_floating_accumulators(m);
    return object ? produce_object(m, object) : slow_unwind;
}

SLOW_PATH(allocate_new)
{
    publish(m);
    return produce_or_unwind(m, allocate_instance(m->thread, as_class(m->cell->a)));
}

SLOW_PATH(allocate_new_array)
{
    publish(m);
    Source source = m->cell->access.source == FROM_CONSTANT ? FROM_CONSTANT : FROM_SLOT;
    int32_t length = (int32_t)operand_a(m, source, TYPE_INT);
    if (length < 0)
        machine_note_failure(m->frame, FAILURE_ARRAY_SIZE);
    return produce_or_unwind(m, allocate_array(m->thread, as_class(m->cell->b), length));
}

static Object *allocate_dimensions(Thread *thread, const InterpretedFrame *frame, const Slot *counts)
{
    Instruction instruction = bytecode_read(frame->decoded->code, frame_bci(frame));
    Class *class = resolve_class(thread, interpreted_method(frame)->version, instruction.index);
    if (!class)
        return NULL;
    int32_t lengths[MAX_DIMENSIONS];
    for (int32_t i = 0; i < instruction.value; i++) {
        lengths[i] = counts[i].i;
        if (lengths[i] < 0)
            machine_note_failure(frame, FAILURE_ARRAY_SIZE);
    }
    return allocate_multi_array(thread, class, lengths, instruction.value);
}

SLOW_PATH(new_multi_array)
{
    publish(m);
    return produce_or_unwind(m, allocate_dimensions(m->thread, m->frame, slot_at(m, m->cell->a)));
}

static bool register_if_finalizable(Thread *thread, Object *object)
{
    HANDLE_SCOPE(thread);
    return !object_class(object)->has_finalizer ||
           allocate_register_finalizer(thread, handle_new(thread, object));
}

/* Runs before the return of Object.<init>. That method has no other instruction, so the frame can be
 * published as it was at entry, where `this` is a root. */
SLOW_PATH(register_finalizer)
{
    publish_at(m, NULL);
    return register_if_finalizable(m->thread, slot_at(m, 0)->object) ? advance(m, 1) : slow_unwind;
}

SLOW_PATH(monitor_enter)
{
    Object *object = slot_at(m, m->cell->a)->object;
    if (UNLIKELY(!object))
        return slow_null_pointer;
    publish(m);
    lock_enter(m->thread, object, MAY_UNMOUNT);
    drop_floating_accumulators(m);
    return advance(m, 1);
}

STEP throw_illegal_monitor_state(Machine *m)
{
    publish(m);
    machine_note_failure(m->frame, FAILURE_MONITORS);
    exception_throw_plain(m->thread, KNOWN_IllegalMonitorStateException);
    return slow_unwind;
}

/* A frame can release only its own lock entries (JVMS 2.11.10). */
SLOW_PATH(monitor_exit)
{
    Object *object = slot_at(m, m->cell->a)->object;
    if (UNLIKELY(!object))
        return slow_null_pointer;
    if (LIKELY(frame_lock_count(m->thread, m->frame) && m->thread->locks.top[-1] == object))
        lock_exit_newest(m->thread);
    else if (!lock_exit(m->thread, object, m->frame->lock_floor))
        return throw_illegal_monitor_state(m);
    drop_floating_accumulators(m);
    return advance(m, 1);
}

SLOW_PATH(begin_locking)
{
    publish(m);
    frame_begin_locking(m->thread, m->frame);
    drop_floating_accumulators(m);
    return advance(m, 1);
}

SLOW_PATH(end_locking)
{
    if (UNLIKELY(!frame_end_locking(m->thread, m->frame)))
        return throw_illegal_monitor_state(m);
    drop_floating_accumulators(m);
    return advance(m, 1);
}
