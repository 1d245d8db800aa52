#include "runtime/jni/check.h"

#include "base/console.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/frame/crash.h"
#include "runtime/frame/walk.h"
#include "runtime/link/message.h"
#include "runtime/model/module.h"

#include <stdio.h>

static _Thread_local bool owes_exception_test;

/* On standard output, like the stock JVM's reports. */
static void report(Thread *thread, const char *severity, const char *message)
{
    fprintf(console_stream(), "%s in native method: %s\n", severity, message);
    if (thread) {
        SCRATCH_ARENA(arena);
        for (StackWalk walk = walk_start(thread); walk_next(&walk);)
            fprintf(console_stream(), "\tat %s\n", message_frame(&arena, walk.method, walk.bci));
    }
    fflush(console_stream());
}

void check_fail(Thread *thread, const char *message)
{
    report(thread, "FATAL ERROR", message);
    crash_abort(); /* the fault is not the VM's, so there is no crash report */
}

static void warn_from_native(Thread *thread, const char *message)
{
    thread_enter_java(thread);
    report(thread, "WARNING", message);
    thread_leave_java(thread, THREAD_IN_NATIVE);
}

void check_entry(JNIEnv *env, Leeway leeway)
{
    Thread *thread = thread_current();
    if (!thread)
        check_fail(NULL, "Using JNIEnv in non-Java thread");
    if (thread != jni_thread(env)) {
        thread_enter_java(thread);
        check_fail(thread, "Using JNIEnv in the wrong thread");
    }
    if (thread->critical_depth > 0 && !(leeway & LEEWAY_CRITICAL))
        warn_from_native(thread, "Calling other JNI functions in the scope of "
                                 "Get/ReleasePrimitiveArrayCritical or Get/ReleaseStringCritical");
    if (leeway & LEEWAY_EXCEPTION)
        return;
    if (thread->exception)
        warn_from_native(thread, "JNI call made with exception pending");
    else if (owes_exception_test)
        warn_from_native(thread, "JNI call made without checking exceptions when required to");
    owes_exception_test = false;
}

void check_expect_exception_test(bool expects)
{
    owes_exception_test = expects;
}

static bool lies_within(const void *address, const void *start, const void *end)
{
    return (uintptr_t)start <= (uintptr_t)address && (uintptr_t)address < (uintptr_t)end;
}

/* An argument's root lies in its caller's frame. */
static bool is_own_local(const Thread *thread, Object **root)
{
    const HandleStack *handles = &thread->handles;
    return lies_within(root, handles->base, MIN(handles->top, handles->limit)) ||
           lies_within(root, handles->overflow, handles->top) ||
           lies_within(root, thread->interpreter_base, thread->interpreter_committed) ||
           lies_within(root, __builtin_frame_address(0), thread->stack_high);
}

void check_reference(Thread *thread, jobject reference)
{
    if (!reference)
        return;
    uintptr_t tag = (uintptr_t)reference & JNI_TAG_MASK;
    Object **root = jni_root(reference);
    bool is_root = tag == 0 ? is_own_local(thread, root) : tag != JNI_TAG_MASK;
    if (!is_root || !(heap_contains(*root) || (tag == JNI_TAG_WEAK && !*root)))
        check_fail(thread, "Bad global or local ref passed to JNI");
}

void check_object(Thread *thread, jobject reference)
{
    check_reference(thread, reference);
    if (!jni_object(reference))
        check_fail(thread, "Null object passed to JNI");
}

void check_instance(Thread *thread, jobject reference, KnownClass class)
{
    check_object(thread, reference);
    const Class *expected = known_classes[class];
    if (!expected || !class_is_subtype(object_class(jni_object(reference)), expected))
        check_fail(thread, class == KNOWN_Class    ? "JNI received a class argument that is not a class"
                           : class == KNOWN_String ? "JNI string operation received a non-string"
                                                   : "JNI received an object of the wrong class");
}

void check_reference_kind(Thread *thread, jobject reference, uintptr_t tag)
{
    check_reference(thread, reference);
    if (reference && ((uintptr_t)reference & JNI_TAG_MASK) != tag)
        check_fail(thread, "Wrong kind of reference passed to a JNI function that deletes one");
}

void check_array(Thread *thread, jarray array, BasicType element)
{
    check_object(thread, array);
    const Class *component = object_class(jni_object(array))->component;
    if (!component)
        check_fail(thread, "Non-array passed to JNI array operations");
    bool fits = element == TYPE_LIMIT ? class_is_primitive(component)
                                      : element == TYPE_VOID || element == component->primitive_type;
    if (!fits)
        check_fail(thread, "Array element type mismatch in JNI");
}

static bool belongs_to(Thread *thread, jobject owner, const Class *holder, bool is_static)
{
    check_instance(thread, owner, is_static ? KNOWN_Class : KNOWN_Object);
    return class_is_subtype(is_static ? jni_class(owner) : object_class(jni_object(owner)), holder);
}

void check_field(Thread *thread, jobject owner, const Field *field, BasicType type, bool is_static)
{
    if (!field)
        check_fail(thread, "Null field ID passed to JNI");
    if (is_static != !!(field->access & ACC_STATIC))
        check_fail(thread, is_static ? "Non-static field ID passed to JNI" : "Static field ID passed to JNI");
    if (!belongs_to(thread, owner, field->holder, is_static))
        check_fail(thread, "Wrong field ID passed to JNI");
    if (field->type != type)
        check_fail(thread, is_static ? "Field type (static) mismatch in JNI get/set field operations"
                                     : "Field type (instance) mismatch in JNI get/set field operations");
}

void check_method(Thread *thread, jobject owner, const Method *method, bool is_static)
{
    if (!method || method_is_static(method) != is_static ||
        !belongs_to(thread, owner, method->holder, is_static))
        check_fail(thread, "Wrong object class or methodID passed to JNI call");
}

/*   | size | guard | what native code sees ... | guard |   */
typedef struct Loan {
    size_t size;
    uint64_t guard;
    char bytes[];
} Loan;

static const uint64_t GUARD = 0xabababababababab;

void *check_lend(size_t size)
{
    if (LIKELY(!flags.CheckJNICalls))
        return malloc(size ? size : 1);
    Loan *loan = malloc(sizeof *loan + size + sizeof GUARD);
    if (!loan)
        return NULL;
    *loan = (Loan){size, GUARD};
    memcpy(loan->bytes + size, &GUARD, sizeof GUARD);
    return loan->bytes;
}

void check_take_back(Thread *thread, void *memory)
{
    if (LIKELY(!flags.CheckJNICalls) || !memory) {
        free(memory);
        return;
    }
    Loan *loan = (Loan *)memory - 1;
    if (loan->guard != GUARD || memcmp(loan->bytes + loan->size, &GUARD, sizeof GUARD) != 0)
        check_fail(thread, "Released elements failed their bounds check, or did not come from JNI");
    loan->guard = 0;
    free(loan);
}
