#include "runtime/jni/native_call.h"

#include "runtime/jni/binding.h"
#include "runtime/jni/check.h"
#include "runtime/jni/x86_64/direct_call.h"

#include "runtime/routine/routine.h"
#include "runtime/sync/lock.h"

#include <ffi.h>

/* How libffi calls a function with more arguments than a direct call takes. */
typedef struct WideCall {
    ffi_cif interface;
    ffi_type *types[];
} WideCall;

enum { LEADING_ARGUMENTS = 2 }; /* the JNIEnv, and the receiver or class */

static ffi_type *const ffi_types[TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = &ffi_type_uint8, [TYPE_CHAR] = &ffi_type_uint16, [TYPE_FLOAT] = &ffi_type_float,
    [TYPE_DOUBLE] = &ffi_type_double, [TYPE_BYTE] = &ffi_type_sint8,  [TYPE_SHORT] = &ffi_type_sint16,
    [TYPE_INT] = &ffi_type_sint32,    [TYPE_LONG] = &ffi_type_sint64, [TYPE_OBJECT] = &ffi_type_pointer,
    [TYPE_VOID] = &ffi_type_void,
};

/* Threads that race each make one, and any of them will do. */
static WideCall *wide_call_of(const Method *method, JniBinding *binding)
{
    WideCall *call = binding->wide_call;
    if (call)
        return call;
    unsigned count = LEADING_ARGUMENTS + binding->parameter_count;
    call = class_alloc_metadata(method->holder, sizeof *call + count * sizeof(ffi_type *));
    for (unsigned i = 0; i < count; i++)
        call->types[i] =
            ffi_types[i < LEADING_ARGUMENTS ? TYPE_OBJECT : binding->parameters[i - LEADING_ARGUMENTS].type];
    REQUIRE(ffi_prep_cif(&call->interface, FFI_DEFAULT_ABI, count, ffi_types[method->result_type],
                         call->types) == FFI_OK);
    binding->wide_call = call;
    return call;
}

/* A reference's slot is a root, and so serves as its jobject. */
static inline Slot value_of(const JniParameter *parameter, Slot *arguments)
{
    Slot *slot = &arguments[parameter->slot];
    return parameter->type == TYPE_OBJECT && slot->object ? (Slot){.bits = (uintptr_t)slot} : *slot;
}

static inline Slot call_in_registers(Thread *thread, const Method *method, const JniBinding *binding,
                                     void *function, jobject owner, Slot *arguments)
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

[[gnu::noinline]] static Slot call_directly(Thread *thread, const Method *method, const JniBinding *binding,
                                            void *function, jobject owner, Slot *arguments)
{
    Slot places[PLACE_COUNT] = {0};
    for (unsigned i = 0, count = binding->parameter_count; i < count; i++)
        places[binding->parameters[i].place] = value_of(&binding->parameters[i], arguments);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    DirectResult result = direct_call_long(function, jni_env(thread), owner, places);
    thread_enter_java(thread);
    return direct_call_result(result, method->result_type);
}

[[gnu::noinline]] static Slot call_through_ffi(Thread *thread, const Method *method, JniBinding *binding,
                                               void *function, jobject owner, Slot *arguments)
{
    WideCall *call = wide_call_of(method, binding);
    JNIEnv *env = jni_env(thread);
    Slot values[binding->parameter_count];
    void *addresses[LEADING_ARGUMENTS + binding->parameter_count];
    addresses[0] = (void *)&env;
    addresses[1] = (void *)&owner;
    for (unsigned i = 0; i < binding->parameter_count; i++) {
        values[i] = value_of(&binding->parameters[i], arguments);
        addresses[LEADING_ARGUMENTS + i] = &values[i];
    }
    Slot result = {0};
    thread_leave_java(thread, THREAD_IN_NATIVE);
    ffi_call(&call->interface, FFI_FN(function), &result, addresses);
    thread_enter_java(thread);
    return result;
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
    Slot result =
        LIKELY(binding->is_short) ? call_in_registers(thread, method, binding, function, owner, arguments)
        : binding->is_direct      ? call_directly(thread, method, binding, function, owner, arguments)
                                  : call_through_ffi(thread, method, binding, function, owner, arguments);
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
