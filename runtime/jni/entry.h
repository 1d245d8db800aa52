/* runtime/jni/entry.h: how native code enters the VM, for JNI and the JVM_* functions alike.
 *
 *   JVM_EXPORT jstring JVM_InternString(JNIEnv *env, jstring string)
 *   {
 *       JVM_ENTRY(env);
 *       return JVM_RESULT(java_string_intern(thread, jni_handle(string)));
 *   }
 *
 * A jobject is the address of a root that is not null, or NULL. Its low bits say what kind of root.
 */
#pragma once
#include "runtime/model/known.h"
#include "runtime/thread/local_frame.h"

#include <jni.h>

/* The JDK ships no header for what it imports. An `extern inline` definition is an ordinary external one
 * that serves as its own prototype. */
#define JVM_EXPORT __attribute__((visibility("default"))) extern inline

enum : uintptr_t { JNI_TAG_WEAK = 1, JNI_TAG_GLOBAL = 2, JNI_TAG_MASK = 3 };

static inline Thread *jni_thread(JNIEnv *env)
{
    return (Thread *)env;
}

static inline JNIEnv *jni_env(Thread *thread)
{
    return &thread->jni_functions;
}

static inline Object **jni_root(jobject reference)
{
    return (Object **)((uintptr_t)reference & ~JNI_TAG_MASK);
}

/* The conversions below need a running thread, take null for null, and never reach a safepoint. */

static inline Object *jni_object(jobject reference)
{
    if (UNLIKELY((uintptr_t)reference & JNI_TAG_WEAK))
        return barrier_keep_alive(&thread_current()->mutator, *jni_root(reference));
    return reference ? *jni_root(reference) : NULL;
}

/* Good until the entry ends. */
static inline Handle jni_handle(jobject reference)
{
    if (UNLIKELY((uintptr_t)reference & JNI_TAG_WEAK))
        return handle_new(thread_current(), jni_object(reference));
    return (Handle){jni_root(reference)};
}

static inline Class *jni_class(jclass reference)
{
    const Object *mirror = jni_object(reference);
    return mirror ? class_of_mirror(mirror) : NULL;
}

/* Good for as long as the handle is. */
static inline jobject jni_borrow(Handle handle)
{
    return handle_get(handle) ? (jobject)handle.root : NULL;
}

/* Good until the innermost entry, handle scope or local frame ends. */
static inline jobject jni_local(Thread *thread, Object *object)
{
    return object ? (jobject)handle_new(thread, object).root : NULL;
}

typedef struct JniEntry {
    Thread *thread;
    Object **top;   /* of the handle stack, when the entry ends */
    Handle earlier; /* an exception that careless native code left pending */
} JniEntry;

static inline JniEntry jni_entry_begin(Thread *thread)
{
    thread_enter_java(thread);
    JniEntry entry = {.thread = thread, .top = thread->handles.top};
    if (UNLIKELY(thread->exception)) {
        entry.earlier = handle_new_global(thread->exception);
        thread->exception = NULL;
    }
    return entry;
}

static inline void jni_entry_end(const JniEntry *entry)
{
    Thread *thread = entry->thread;
    if (UNLIKELY(entry->earlier.root)) {
        if (!thread->exception)
            thread->exception = handle_get(entry->earlier);
        handle_free_global(entry->earlier);
    }
    thread->handles.top = entry->top;
    thread_leave_java(thread, THREAD_IN_NATIVE);
}

/* Whether `count` more local references fit, with enough handles left over for Java to run. */
bool jni_has_room_for_locals(Thread *thread, size_t count);

/* Throws OutOfMemoryError, and returns NULL. */
jobject jni_refuse_local(Thread *thread);

/* Makes the one local reference that outlasts the entry. It reuses a deleted reference if there is one.
 * Otherwise it drops the entry's handles, takes the first of their places, and moves `top` past that. */
static inline jobject jni_entry_result(JniEntry *entry, Object *object)
{
    Thread *thread = entry->thread;
    if (!object || thread->exception)
        return NULL;
    LocalFrame *frame = thread->local_frame;
    if (frame && frame->holes.count) {
        Object **hole = VECTOR_POP(frame->holes);
        *hole = object;
        return (jobject)hole;
    }
    if (UNLIKELY(entry->top >= thread->handles.limit) && !jni_has_room_for_locals(thread, 1))
        return jni_refuse_local(thread);
    thread->handles.top = entry->top;
    Object **root = handle_new(thread, object).root;
    entry->top = root + 1;
    return (jobject)root;
}

static inline Object *jni_mirror_or_null(const Class *class)
{
    return class ? class->mirror : NULL;
}

/* Declares `thread`, which runs, with no exception pending and in a handle scope, until the block ends.
 * A function that is given no JNIEnv says JVM_ENTRY(jni_env(thread_current())). */
#define JVM_ENTRY(env)                      \
    Thread *const thread = jni_thread(env); \
    __attribute__((cleanup(jni_entry_end))) JniEntry jni_entry = jni_entry_begin(thread)

/* The local reference that the caller gets, or NULL if an exception is pending. It ends the entry's other
 * handles, so it belongs in a return statement, outside any HANDLE_SCOPE. */
#define JVM_RESULT(object) jni_entry_result(&jni_entry, object)
#define JVM_CLASS_RESULT(class) JVM_RESULT(jni_mirror_or_null(class))
