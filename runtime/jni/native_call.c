#include "runtime/jni/native_call.h"

#include "runtime/jni/binding.h"
#include "runtime/jni/check.h"
#include "runtime/model/loader.h"
#include "runtime/routine/routine.h"
#include "runtime/sync/lock.h"
#include "runtime/thread/border.h"

/* A reference's slot is a root, and so serves as its jobject. */
static inline Slot value_of(const JniParameter *parameter, Slot *arguments)
{
    Slot *slot = &arguments[parameter->slot];
    return parameter->type == TYPE_OBJECT && slot->object ? (Slot){.bits = (uintptr_t)slot} : *slot;
}

static inline Slot call_short(Thread *thread, const Method *method, const JniBinding *binding, void *function,
                              jobject owner, Slot *arguments)
{
    Slot places[INTEGER_PLACES] = {0};
#pragma clang loop unroll(full)
    for (unsigned i = 0; i < INTEGER_PLACES; i++) {
        if (i >= binding->parameter_count)
            break;
        places[i] = value_of(&binding->parameters[i], arguments);
    }
    thread_leave_java(thread, THREAD_IN_NATIVE);
    DirectResult result = direct_call_short(function, jni_env(thread), owner, places);
    thread_enter_java(thread);
    return direct_call_result(result, method->result_type);
}

static inline void fill_places(Slot *places, const JniBinding *binding, Slot *arguments)
{
    for (unsigned i = 0, count = binding->parameter_count; i < count; i++)
        places[binding->parameters[i].place] = value_of(&binding->parameters[i], arguments);
}

[[gnu::noinline]] static Slot call_long(Thread *thread, const Method *method, const JniBinding *binding,
                                        void *function, jobject owner, Slot *arguments)
{
    Slot places[LONG_CALL_PLACES] = {0};
    fill_places(places, binding, arguments);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    DirectResult result = direct_call_long(function, jni_env(thread), owner, places);
    thread_enter_java(thread);
    return direct_call_result(result, method->result_type);
}

[[gnu::noinline]] static Slot call_widest(Thread *thread, const Method *method, const JniBinding *binding,
                                          void *function, jobject owner, Slot *arguments)
{
    Slot places[WIDEST_CALL_PLACES] = {0};
    fill_places(places, binding, arguments);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    DirectResult result = direct_call_widest(function, jni_env(thread), owner, places);
    thread_enter_java(thread);
    return direct_call_result(result, method->result_type);
}

static inline Slot java_result(Thread *thread, BasicType type, Slot result)
{
    switch (type) {
    case TYPE_BOOLEAN: return (Slot){.i = (jboolean)result.bits != 0};
    case TYPE_BYTE: return (Slot){.i = (int32_t)(jbyte)result.bits};
    case TYPE_CHAR: return (Slot){.i = (jchar)result.bits};
    case TYPE_SHORT: return (Slot){.i = (jshort)result.bits};
    case TYPE_OBJECT:
        CHECKED(check_reference(thread, (jobject)result.bits));
        return (Slot){.object = jni_object((jobject)result.bits)};
    default: return result;
    }
}

static Slot call_jni(Thread *thread, Method *method, JniBinding *binding, Slot *arguments)
{
    void *function = binding->base.function;
    if (UNLIKELY(!function)) {
        function = binding_look_up(thread, method);
        if (!function)
            return NO_RESULT;
    }
    LOCAL_FRAME(thread);
    bool is_static = method_is_static(method);
    jobject owner = is_static ? jni_local(thread, method->holder->mirror) : (jobject)arguments;
    bool is_synchronized = method->access & ACC_SYNCHRONIZED;
    if (UNLIKELY(is_synchronized))
        lock_enter(thread, *jni_root(owner));
    CHECKED(check_expect_exception_test(false));
    border_before_native(thread, loader_is_boot(method->holder->loader));
    Slot result = LIKELY(binding->width == DIRECT_SHORT)
                      ? call_short(thread, method, binding, function, owner, arguments)
                  : binding->width == DIRECT_LONG
                      ? call_long(thread, method, binding, function, owner, arguments)
                      : call_widest(thread, method, binding, function, owner, arguments);
    border_after_native(thread);
    CHECKED(check_expect_exception_test(false));
    if (UNLIKELY(is_synchronized))
        lock_exit_newest(thread);
    return UNLIKELY(thread->exception) ? NO_RESULT : java_result(thread, method->result_type, result);
}

[[gnu::noinline]] static bool try_routine(const Method *method, const Slot *arguments, Slot *result)
{
    uint16_t slots[ROUTINE_MOST_ARGUMENTS];
    routine_find_slots(method, slots);
    return routine_run(method, arguments, slots, result);
}

Slot native_call(Thread *thread, Method *method, Slot *arguments)
{
    JniBinding *binding = (JniBinding *)method->native;
    if (UNLIKELY(!binding))
        binding = binding_of(method);
    if (!binding->base.builtin) {
        Slot result;
        bool is_done = routine_of(method) && try_routine(method, arguments, &result);
        return is_done ? result : call_jni(thread, method, binding, arguments);
    }
    HANDLE_SCOPE(thread);
    return binding->base.builtin(thread, arguments);
}
