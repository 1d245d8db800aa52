/* What ScopedValue and the dumps of virtual threads ask of the VM. */
#include "runtime/jni/entry.h"
#include "runtime/object/exception.h"

JVM_EXPORT void JVM_EnsureMaterializedForStackWalk_func(JNIEnv *, jobject, jobject)
{
}

static void *refuse(JNIEnv *env, const char *feature)
{
    JVM_ENTRY(env);
    exception_throw(thread, KNOWN_UnsupportedOperationException, "Kiln has no %s", feature);
    return NULL;
}

JVM_EXPORT jobject JVM_FindScopedValueBindings(JNIEnv *env, jclass)
{
    return refuse(env, "scoped values");
}

JVM_EXPORT jobject JVM_ScopedValueCache(JNIEnv *env, jclass)
{
    return refuse(env, "scoped values");
}

JVM_EXPORT void JVM_SetScopedValueCache(JNIEnv *env, jclass, jobject)
{
    refuse(env, "scoped values");
}

JVM_EXPORT jobject JVM_CreateThreadSnapshot(JNIEnv *env, jobject)
{
    return refuse(env, "thread snapshots");
}

JVM_EXPORT jobject JVM_TakeVirtualThreadListToUnblock(JNIEnv *env, jclass)
{
    return refuse(env, "unmounting at monitors");
}
