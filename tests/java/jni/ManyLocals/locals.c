#include <jni.h>

JNIEXPORT jint Java_ManyLocals_hold(JNIEnv *env, jclass class, jint count)
{
    static jarray arrays[60000];
    if ((*env)->EnsureLocalCapacity(env, count) != JNI_OK)
        return -1;
    for (jint i = 0; i < count; i++)
        arrays[i] = (*env)->NewIntArray(env, i % 3);
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "above", "()V"));
    if ((*env)->ExceptionCheck(env))
        return -1;
    jint sum = 0;
    for (jint i = count; i-- > 0;) {
        sum += (*env)->GetArrayLength(env, arrays[i]);
        (*env)->DeleteLocalRef(env, arrays[i]);
    }
    return sum;
}
