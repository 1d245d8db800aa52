#include <jni.h>

#define NATIVE(name, ...) Java_CompiledCalls_##name(JNIEnv *env, jobject owner, ##__VA_ARGS__)
#define IDENTITY(name)             \
    jlong NATIVE(name, jlong bits) \
    {                              \
        return bits;               \
    }

IDENTITY(asBoolean)
IDENTITY(asByte)
IDENTITY(asChar)
IDENTITY(asShort)

jfloat NATIVE(mix, jint a, jfloat b, jlong c, jdouble d, jbyte e)
{
    return (jfloat)(a + 2.0 * b + 3 * (jdouble)c + 4 * d + 5 * e);
}

jdouble NATIVE(wide, jint a, jint b, jint c, jint d, jlong e, jdouble f, jintArray g, jfloat h, jobject i)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * (jdouble)e + 6 * f + 7 * (*env)->GetArrayLength(env, g) + 8 * h +
           9 * !i;
}

jlong NATIVE(sum, jlong a, jlong b, jlong c, jlong d)
{
    /* Neither is given back, and both must go when the call ends. */
    (*env)->NewLocalRef(env, owner);
    if (a % 5000 == 0) /* the stock JVM's checks slow down with each one */
        (*env)->PushLocalFrame(env, 4);
    return a + 2 * b + 3 * c + 4 * d;
}

jobject NATIVE(pick, jlong which, jobject a, jdouble unused, jobject b)
{
    jclass class = (*env)->FindClass(env, "CompiledCalls");
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "callBack", "()V"));
    return which == 0 ? owner : which == 1 ? a : b;
}

jint NATIVE(failIfOdd, jint value)
{
    if (value % 2)
        (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/ArithmeticException"), "odd");
    return value;
}

jint NATIVE(countNulls, jobject a, jlong b, jlong c, jlong d, jlong e, jobject f)
{
    return (jint)(!owner + 2 * !a + 4 * !f + 8 * (b + 2 * c + 3 * d + 4 * e));
}

static volatile jboolean is_spinning;

void NATIVE(spin, jboolean waits)
{
    for (is_spinning = waits; is_spinning;)
        ;
}

void NATIVE(endSpin)
{
    is_spinning = JNI_FALSE;
}

jboolean NATIVE(isSpinning)
{
    return is_spinning;
}

jint NATIVE(version)
{
    return 1;
}

static jint second_version(JNIEnv *env, jclass class)
{
    return 2;
}

void NATIVE(rebind, jint version)
{
    if (version == 2)
        (*env)->RegisterNatives(env, owner, &(JNINativeMethod){"version", "()I", (void *)second_version}, 1);
    else
        (*env)->UnregisterNatives(env, owner);
}
