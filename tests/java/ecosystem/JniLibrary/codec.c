#include <jni.h>
#include <pthread.h>
#include <stdio.h>

static JavaVM *vm;
static jobject remembered;

static jint triple(JNIEnv *env, jclass codec, jint value)
{
    return 3 * value;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loader, void *reserved)
{
    JNIEnv *env;
    JNINativeMethod method = {"registered", "(I)I", triple};
    vm = loader;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK)
        return JNI_ERR;
    return (*env)->RegisterNatives(env, (*env)->FindClass(env, "Codec"), &method, 1) ? JNI_ERR
                                                                                     : JNI_VERSION_1_8;
}

JNIEXPORT jdouble Java_Codec_mix(JNIEnv *env, jclass codec, jbyte a, jshort b, jchar c, jint d, jlong e,
                                 jfloat f, jdouble g, jboolean h, jint i, jlong j)
{
    return (double)(a + 2 * b + 3 * c + 4 * d + 5 * e) + 6.0 * f + 7 * g + 8 * h + 9 * i + (double)(10 * j);
}

JNIEXPORT void Java_Codec_scramble(JNIEnv *env, jclass codec, jbyteArray data, jint key)
{
    jsize length = (*env)->GetArrayLength(env, data);
    jbyte *bytes = (*env)->GetPrimitiveArrayCritical(env, data, NULL);
    for (jsize i = 0; i < length; i++)
        bytes[i] = (jbyte)(bytes[i] ^ (key + 7 * i));
    (*env)->ReleasePrimitiveArrayCritical(env, data, bytes, 0);
}

JNIEXPORT jlong Java_Codec_sum(JNIEnv *env, jclass codec, jobject direct)
{
    const jbyte *bytes = (*env)->GetDirectBufferAddress(env, direct);
    jlong sum = 0;
    for (jlong i = (*env)->GetDirectBufferCapacity(env, direct); i-- > 0;)
        sum += bytes[i];
    return sum;
}

JNIEXPORT jstring Java_Codec_bracket(JNIEnv *env, jclass codec, jstring text)
{
    char buffer[100];
    const char *utf = (*env)->GetStringUTFChars(env, text, NULL);
    snprintf(buffer, sizeof buffer, "[%s] %d", utf, (*env)->GetStringUTFLength(env, text));
    (*env)->ReleaseStringUTFChars(env, text, utf);
    return (*env)->NewStringUTF(env, buffer);
}

JNIEXPORT void Java_Codec_remember(JNIEnv *env, jclass codec, jobject value)
{
    remembered = (*env)->NewGlobalRef(env, value);
}

JNIEXPORT jobject Java_Codec_recall(JNIEnv *env, jclass codec)
{
    return (*env)->NewLocalRef(env, remembered);
}

JNIEXPORT void Java_Codec_check(JNIEnv *env, jclass codec, jint value, jobject listener)
{
    if (value < 0) {
        (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalArgumentException"), "negative");
        return;
    }
    (*env)->CallVoidMethod(env, listener,
                           (*env)->GetMethodID(env, (*env)->GetObjectClass(env, listener), "accept", "(I)V"),
                           value);
}

static void *run_attached(void *task)
{
    JNIEnv *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "native-worker", NULL};
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, &arguments) != JNI_OK)
        return NULL;
    (*env)->CallVoidMethod(env, task,
                           (*env)->GetMethodID(env, (*env)->GetObjectClass(env, task), "run", "()V"));
    if ((*env)->ExceptionCheck(env))
        (*env)->ExceptionDescribe(env);
    (*env)->DeleteGlobalRef(env, task);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

JNIEXPORT void Java_Codec_runOnNativeThread(JNIEnv *env, jclass codec, jobject task)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_attached, (*env)->NewGlobalRef(env, task)) == 0)
        pthread_join(thread, NULL);
}
