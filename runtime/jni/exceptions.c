/* runtime/jni/exceptions.c: JNI's exceptions. */
#include "base/text.h"
#include "runtime/jni/functions.h"
#include "runtime/link/link.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

#include <stdio.h>

static jint throw_object(JNIEnv *env, jthrowable exception)
{
    JNI_ENTRY(env);
    CHECKED(check_instance(thread, exception, KNOWN_Throwable));
    thread->exception = jni_object(exception);
    return thread->exception ? JNI_OK : JNI_ERR;
}

static Object *new_exception(Thread *thread, Class *class, const char *message)
{
    if (!link_and_initialize(thread, class))
        return NULL;
    if (!message)
        return call_constructor(thread, class, "()V", NULL);
    Handle text = handle_new(thread, java_string_from_utf8(thread, message));
    if (thread->exception)
        return NULL;
    return call_constructor(thread, class, "(Ljava/lang/String;)V", ARGUMENTS({.handle = text}));
}

static jint throw_new_object(JNIEnv *env, jclass reference, const char *message)
{
    JNI_ENTRY(env);
    Class *class = jni_checked_class(thread, reference);
    if (!class_is_subtype(class, known_classes[KNOWN_Throwable]))
        check_fail(thread, "JNI Throw or ThrowNew received a class argument that is not a Throwable or "
                           "Throwable subclass");
    Object *exception = new_exception(thread, class, message);
    if (!exception)
        return JNI_ERR;
    thread->exception = exception;
    return JNI_OK;
}

/* Reads the field without entering Java. The collector may move the exception meanwhile, but never changes
 * whether there is one. */
static jboolean exception_check(JNIEnv *env)
{
    CHECKED(check_entry(env, LEEWAY_EXCEPTION));
    CHECKED(check_expect_exception_test(false));
    return __atomic_load_n(&jni_thread(env)->exception, __ATOMIC_RELAXED) != NULL;
}

static jthrowable exception_occurred(JNIEnv *env)
{
    if (!exception_check(env))
        return NULL;
    JVM_ENTRY(env);
    return JVM_RESULT(handle_get(jni_entry.earlier));
}

static void exception_clear(JNIEnv *env)
{
    if (!exception_check(env))
        return;
    Thread *thread = jni_thread(env);
    thread_enter_java(thread);
    thread->exception = NULL;
    thread_leave_java(thread, THREAD_IN_NATIVE);
}

static void describe_pending(Thread *thread)
{
    HANDLE_SCOPE(thread);
    bool is_silent = library_release == 17 && exception_is(thread, KNOWN_ThreadDeath);
    Handle exception = handle_new(thread, exception_take(thread));
    if (is_silent)
        return;
    OWNED char *name = java_string_to_utf8(KNOWN_REF(thread->current, Thread_name));
    fprintf(stderr, "Exception in thread \"%s\" ", name);
    call_library(thread, UPCALL_Throwable_printStackTrace, ARGUMENTS({.handle = exception}));
    if (exception_take(thread)) {
        OWNED char *class_name = class_external_name(object_class(handle_get(exception)));
        fprintf(stderr, ". Uncaught exception of type %s.\n", class_name);
    }
}

static void exception_describe(JNIEnv *env)
{
    if (!exception_check(env))
        return;
    Thread *thread = jni_thread(env);
    thread_enter_java(thread);
    describe_pending(thread);
    thread_leave_java(thread, THREAD_IN_NATIVE);
}

static void fatal_error(JNIEnv *env, const char *message)
{
    JVM_ENTRY(env);
    check_fail(thread, message);
}

void jni_add_exception_functions(JniTable *table)
{
    table->Throw = throw_object;
    table->ThrowNew = throw_new_object;
    table->ExceptionCheck = exception_check;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionClear = exception_clear;
    table->ExceptionDescribe = exception_describe;
    table->FatalError = fatal_error;
}
