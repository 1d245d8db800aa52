#include <jni.h>

JNIEXPORT jobjectArray Java_Crowds_repeat(JNIEnv *env, jclass class, jobject element, jint count)
{
    return (*env)->NewObjectArray(env, count, (*env)->GetObjectClass(env, element), element);
}

JNIEXPORT void Java_Crowds_enter(JNIEnv *env, jclass class, jobject lock)
{
    (*env)->MonitorEnter(env, lock);
}

JNIEXPORT void Java_Crowds_exit(JNIEnv *env, jclass class, jobject lock)
{
    (*env)->MonitorExit(env, lock);
}
