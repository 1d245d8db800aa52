/* jdk.internal.misc.CDS. Kiln's AOT cache holds no objects, so the library is answered as by HotSpot under
 * -Xshare:off. */
#include "runtime/jni/entry.h"
#include "runtime/object/exception.h"

JVM_EXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv *)
{
    return false;
}

JVM_EXPORT jboolean JVM_IsSharingEnabled(JNIEnv *)
{
    return false;
}

JVM_EXPORT jboolean JVM_IsDumpingClassList(JNIEnv *)
{
    return false;
}

/* The three answers above, as bits. */
JVM_EXPORT jint JVM_GetCDSConfigStatus(void)
{
    return 0;
}

JVM_EXPORT jboolean JVM_NeedsClassInitBarrierForCDS(JNIEnv *, jclass)
{
    return false;
}

/* Zero tells the immutable collections to choose their own salt. */
JVM_EXPORT jlong JVM_GetRandomSeedForDumping(void)
{
    return 0;
}

/* The class's archived fields stay null, which tells it to compute them. */
JVM_EXPORT void JVM_InitializeFromArchive(JNIEnv *, jclass)
{
}

/* The library reaches the rest only when one of the answers above is yes, or a tool asks for a dump. */

static void *refuse(JNIEnv *env)
{
    JVM_ENTRY(env);
    exception_throw(thread, KNOWN_UnsupportedOperationException, "Kiln has no class data sharing");
    return NULL;
}

JVM_EXPORT void JVM_DefineArchivedModules(JNIEnv *env, jobject, jobject)
{
    refuse(env);
}

JVM_EXPORT void JVM_LogLambdaFormInvoker(JNIEnv *env, jstring)
{
    refuse(env);
}

JVM_EXPORT void JVM_DumpClassListToFile(JNIEnv *env, jstring)
{
    refuse(env);
}

JVM_EXPORT void JVM_DumpDynamicArchive(JNIEnv *env, jstring)
{
    refuse(env);
}

JVM_EXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv *env, jclass, jstring, jobject, jobject,
                                                        jobject, jobject)
{
    return refuse(env);
}

JVM_EXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv *env, jclass, jstring, jobject, jobject,
                                                         jobject, jobject, jclass)
{
    refuse(env);
}
