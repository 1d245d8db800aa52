#include <jni.h>
#include <string.h>

enum { OTHER_ARRAY, NO_ARRAY, MOVED_POINTER, OTHER_POINTER };

JNIEXPORT void Java_Slips_copy(JNIEnv *env, jclass class, jbyteArray from, jbyteArray to, jint slip)
{
    char *in = (*env)->GetPrimitiveArrayCritical(env, from, NULL);
    char *out = (*env)->GetPrimitiveArrayCritical(env, to, NULL);
    memcpy(out, in, 4);
    (*env)->ReleasePrimitiveArrayCritical(env,
                                          slip == OTHER_ARRAY ? from
                                          : slip == NO_ARRAY  ? NULL
                                                              : to,
                                          slip == MOVED_POINTER   ? out + 4
                                          : slip == OTHER_POINTER ? in
                                                                  : out,
                                          0);
    (*env)->ReleasePrimitiveArrayCritical(env, from, in, 0);
}

JNIEXPORT jint Java_Slips_first(JNIEnv *env, jclass class, jstring text, jstring other)
{
    const jchar *chars = (*env)->GetStringCritical(env, text, NULL);
    const jchar *other_chars = (*env)->GetStringCritical(env, other, NULL);
    jint sum = chars[0] + other_chars[0];
    (*env)->ReleaseStringCritical(env, other, other_chars);
    (*env)->ReleaseStringCritical(env, text, chars);
    return sum;
}

JNIEXPORT jint Java_Slips_measureBlank(JNIEnv *env, jclass class, jclass string)
{
    jstring blank = (*env)->AllocObject(env, string);
    jchar none[1];
    (*env)->GetStringRegion(env, blank, 0, 0, none);
    (*env)->ReleaseStringUTFChars(env, blank, (*env)->GetStringUTFChars(env, blank, NULL));
    return (*env)->GetStringLength(env, blank) + (*env)->GetStringUTFLength(env, blank);
}
