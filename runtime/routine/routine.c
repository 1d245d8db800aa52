#include "base/flags.h"
#include "gc/heap.h"
#include "runtime/frame/activation.h"
#include "runtime/routine/support.h"

const Routine *routines[INTRINSIC_COUNT];

void routine_start(void)
{
    if (!flags.UseRoutines)
        return;
    offer_array_routines();
    offer_big_integer_routines();
    offer_cipher_routines();
    offer_digest_routines();
    offer_elementary_routines();
    offer_encoding_routines();
    offer_native_routines();
    offer_string_routines();
}

void routine_find_slots(const Method *method, uint16_t slots[ROUTINE_MOST_ARGUMENTS])
{
    uint16_t all[ROUTINE_MOST_ARGUMENTS + 1] = {0};
    uint32_t count = !method_is_static(method), next = count;
    for (const char *type = method->descriptor->text + 1; *type != ')' && count < COUNT_OF(all);
         type = descriptor_skip(type)) {
        all[count++] = (uint16_t)next;
        next += basic_types[descriptor_type(type)].slots;
    }
    for (uint32_t i = 0; i < ROUTINE_MOST_ARGUMENTS; i++)
        slots[i] = all[i + routine_skips_receiver(count)];
}

bool routine_may_reach_safepoint(void)
{
    return machine_java_thread()->activation->kind != ACTIVATION_COMPILED;
}

/* A pin keeps an object in place but not alive, and no frame refers to one that the routine has allocated. */
bool routine_step_aside(const Object *const *objects, size_t count)
{
    if (!routine_may_reach_safepoint())
        return false;
    Thread *thread = machine_java_thread();
    handle_begin_array(thread, count);
    for (size_t i = 0; i < count; i++) {
        handle_new(thread, (Object *)objects[i]);
        if (objects[i])
            heap_pin(objects[i]);
    }
    thread_leave_java(thread, THREAD_IN_NATIVE);
    return true;
}

void routine_step_back(const Object *const *objects, size_t count)
{
    Thread *thread = machine_java_thread();
    thread_enter_java(thread);
    thread->handles.top -= count;
    for (size_t i = 0; i < count; i++)
        if (objects[i])
            heap_unpin(objects[i]);
}
