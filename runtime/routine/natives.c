/* The natives that compiled code calls too often to go through an adapter. */
#include "base/copy.h"
#include "base/os.h"
#include "runtime/model/known.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/reflected.h"
#include "runtime/routine/support.h"
#include "runtime/sync/lock.h"
#include "runtime/sync/wait.h"
#include "runtime/thread/fault.h"
#include "runtime/thread/machine.h"

static int64_t wall_millis(void)
{
    return os_wall_nanos() / NANOS_PER_MILLI;
}

static int64_t pause_in_spin(void)
{
    machine_pause();
    return 0;
}

static int64_t holds_lock(Object *object)
{
    return object ? lock_is_held(machine_java_thread(), object) : ROUTINE_DECLINED;
}

static int64_t notify(Object *object)
{
    Thread *thread = machine_java_thread();
    return lock_is_held(thread, object) ? wait_notify(thread, object) : ROUTINE_DECLINED;
}

static int64_t notify_all(Object *object)
{
    Thread *thread = machine_java_thread();
    return lock_is_held(thread, object) ? wait_notify_all(thread, object) : ROUTINE_DECLINED;
}

static int64_t copy_array(Object *source, int32_t from, Object *target, int32_t to, int32_t count)
{
    return array_try_copy(machine_java_thread(), source, from, target, to, count) ? 0 : ROUTINE_DECLINED;
}

static int64_t clone_object(Object *original)
{
    Object *clone = allocate_clone_at_once(machine_java_thread(), original);
    return clone ? (intptr_t)clone : ROUTINE_DECLINED;
}

static int64_t length_of_array(Object *array)
{
    return array && class_is_array(object_class(array)) ? array_length(array) : ROUTINE_DECLINED;
}

static int64_t superclass(Object *mirror)
{
    const Class *super = class_reflected_super(class_of_mirror(mirror));
    return super ? (intptr_t)super->mirror : 0;
}

static int64_t modifiers(Object *mirror)
{
    return class_modifiers(class_of_mirror(mirror));
}

/* Unsafe's, which carries the data of direct buffers. */
static int64_t copy_memory(Object *, Object *source, int64_t from, Object *target, int64_t to, size_t size)
{
    Thread *thread = machine_java_thread();
    void *out = (void *)((intptr_t)target + to);
    const void *in = (const void *)((intptr_t)source + from);
    return size <= MOST_UNINTERRUPTED && WITHOUT_FAULT(thread, copy_elements(out, in, size))
               ? 0
               : ROUTINE_DECLINED;
}

void offer_native_routines(void)
{
    /* A clock is said to write, so that no access moves out of the interval that a program is timing. */
    OFFER(TOTAL_ROUTINE(NANO_TIME, os_monotonic_nanos, TYPE_OBJECT),
          TOTAL_ROUTINE(CURRENT_TIME_MILLIS, wall_millis, TYPE_OBJECT),
          ROUTINE(HOLDS_LOCK, holds_lock, TYPE_VOID), TOTAL_ROUTINE(ON_SPIN_WAIT, pause_in_spin, TYPE_OBJECT),
          ALLOCATING_ROUTINE(OBJECT_CLONE, clone_object, TYPE_VOID), ROUTINE(NOTIFY, notify, TYPE_OBJECT),
          ROUTINE(NOTIFY_ALL, notify_all, TYPE_OBJECT), ROUTINE(ARRAYCOPY, copy_array, TYPE_OBJECT),
          ROUTINE(ARRAY_GET_LENGTH, length_of_array, TYPE_VOID),
          TOTAL_ROUTINE(CLASS_GET_SUPERCLASS, superclass, TYPE_VOID),
          TOTAL_ROUTINE(CLASS_GET_MODIFIERS, modifiers, TYPE_VOID),
          ROUTINE(COPY_MEMORY, copy_memory, TYPE_OBJECT));
}
