#include <jni.h>

JNIEXPORT void JNICALL Java_NativeMonitors_enter(JNIEnv *env, jclass class, jobject lock)
{
    (*env)->MonitorEnter(env, lock);
}

JNIEXPORT jint JNICALL Java_NativeMonitors_exit(JNIEnv *env, jclass class, jobject lock)
{
    jint status = (*env)->MonitorExit(env, lock);
    (*env)->ExceptionClear(env);
    return status;
}
