#include <jni.h>

/* The linter reads this with the header of Java 17, so the later functions are called by their indexes. */
enum { IS_VIRTUAL_THREAD = 234, GET_STRING_UTF_LENGTH_AS_LONG = 235, VERSION_24 = 24 << 16 };

static void *function_at(JNIEnv *env, int index)
{
    return ((void *const *)*env)[index];
}

JNIEXPORT jint Java_LaterFunctions_version(JNIEnv *env, jclass class)
{
    (void)class;
    return (*env)->GetVersion(env);
}

JNIEXPORT jint Java_LaterFunctions_askForVersion(JNIEnv *env, jclass class, jint version)
{
    (void)class;
    JavaVM *vm;
    void *found;
    (*env)->GetJavaVM(env, &vm);
    return (*vm)->GetEnv(vm, &found, version);
}

JNIEXPORT jboolean Java_LaterFunctions_isVirtual(JNIEnv *env, jclass class, jobject object)
{
    (void)class;
    return ((jboolean (*)(JNIEnv *, jobject))function_at(env, IS_VIRTUAL_THREAD))(env, object);
}

JNIEXPORT jlong Java_LaterFunctions_utfLength(JNIEnv *env, jclass class, jstring text)
{
    (void)class;
    if ((*env)->GetVersion(env) < VERSION_24)
        return (*env)->GetStringUTFLength(env, text);
    return ((jlong (*)(JNIEnv *, jstring))function_at(env, GET_STRING_UTF_LENGTH_AS_LONG))(env, text);
}

JNIEXPORT jobject Java_LaterFunctions_buffer(JNIEnv *env, jclass class, jlong capacity)
{
    (void)class;
    static char memory[16];
    return (*env)->NewDirectByteBuffer(env, memory, capacity);
}
