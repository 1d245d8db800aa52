#include <jni.h>

JNIEXPORT jint Java_Limits_leak(JNIEnv *env, jclass class, jint count)
{
    jint made = 0;
    while (made < count && (*env)->NewLocalRef(env, class))
        made++;
    return made;
}
