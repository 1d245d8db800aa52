/* What the library asks about virtual threads. Without continuations it gives each one a platform thread. */
#include "runtime/jni/entry.h"
#include "runtime/object/exception.h"

JVM_EXPORT jboolean JVM_IsContinuationsSupported(void)
{
    return false;
}

JVM_EXPORT jobject JVM_CurrentCarrierThread(JNIEnv *env, jclass)
{
    JVM_ENTRY(env);
    return JVM_RESULT(thread->object);
}

/* These serve JVMTI and Flight Recorder, which have no events for virtual threads here. */
// clang-format off
JVM_EXPORT void JVM_VirtualThreadStart(JNIEnv *, jobject) {}
JVM_EXPORT void JVM_VirtualThreadEnd(JNIEnv *, jobject) {}
JVM_EXPORT void JVM_VirtualThreadMount(JNIEnv *, jobject, jboolean) {}
JVM_EXPORT void JVM_VirtualThreadUnmount(JNIEnv *, jobject, jboolean) {}
JVM_EXPORT void JVM_VirtualThreadHideFrames(JNIEnv *, jobject, jboolean) {}
JVM_EXPORT void JVM_VirtualThreadDisableSuspend(JNIEnv *, jclass, jboolean) {}
JVM_EXPORT void JVM_VirtualThreadPinnedEvent(JNIEnv *, jclass, jstring) {}
// clang-format on

static void *refuse(JNIEnv *env)
{
    JVM_ENTRY(env);
    exception_throw(thread, KNOWN_UnsupportedOperationException, "Kiln has no continuations");
    return NULL;
}

JVM_EXPORT void JVM_RegisterContinuationMethods(JNIEnv *env, jclass)
{
    refuse(env);
}

JVM_EXPORT void JVM_SetCurrentThread(JNIEnv *env, jobject, jobject)
{
    refuse(env);
}

JVM_EXPORT void JVM_SetStackWalkContinuation(JNIEnv *env, jobject, jlong, jobjectArray, jobject)
{
    refuse(env);
}
