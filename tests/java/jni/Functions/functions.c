#include <jni.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(Type, name, ...) \
    JNIEXPORT Type Java_Functions_##name(JNIEnv *env, jobject self __VA_OPT__(, ) __VA_ARGS__)

static jstring text(JNIEnv *env, const char *format, ...)
{
    char buffer[400];
    va_list list;
    va_start(list, format);
    vsnprintf(buffer, sizeof buffer, format, list);
    va_end(list);
    return JNI(NewStringUTF, buffer);
}

static int initial(JNIEnv *env, jstring string)
{
    jchar first = '-';
    if (string)
        JNI(GetStringRegion, string, 0, 1, &first);
    return first;
}

static void collect(JNIEnv *env)
{
    jclass class = JNI(FindClass, "Functions");
    JNI(CallStaticVoidMethod, class, JNI(GetStaticMethodID, class, "collect", "()V"));
}

NATIVE(jint, emptySlots)
{
    int empty = 0;
    for (size_t i = 4; i < sizeof **env / sizeof(void *); i++)
        empty += !((void *const *)*env)[i];
    return empty;
}

static jobject new_from_list(JNIEnv *env, jclass class, jmethodID constructor, ...)
{
    va_list list;
    va_start(list, constructor);
    jobject object = JNI(NewObjectV, class, constructor, list);
    va_end(list);
    return object;
}

NATIVE(jobject, construct)
{
    jmethodID init = JNI(GetMethodID, self, "<init>", "(ZBCSIJFDLjava/lang/Object;)V");
    jvalue values[] = {{.z = 1},        {.b = -2},   {.c = 65535}, {.s = -4},  {.i = 5},
                       {.j = 1L << 40}, {.f = 7.5F}, {.d = 8.25},  {.l = self}};
    jobjectArray all = JNI(NewObjectArray, 5, self, JNI(AllocObject, self));
    JNI(SetObjectArrayElement, all, 0, JNI(NewObjectA, self, init, values));
    JNI(SetObjectArrayElement, all, 1,
        JNI(NewObject, self, init, 1, -2, 65535, -4, 5, 1L << 40, 7.5F, 8.25, NULL));
    JNI(SetObjectArrayElement, all, 2, new_from_list(env, self, init, 0, 2, 3, 4, 5, -6L, 7.0, 8.0, self));
    JNI(SetObjectArrayElement, all, 3, JNI(GetObjectArrayElement, all, 2));
    return all;
}

NATIVE(void, bumpFields, jobject value)
{
    jclass class = JNI(GetObjectClass, self);
#define BUMP(Name, name, type)                                      \
    JNI(Set##Name##Field, self, JNI(GetFieldID, class, name, type), \
        JNI(Get##Name##Field, self, JNI(GetFieldID, class, name, type)) - 1)
    BUMP(Boolean, "z", "Z");
    BUMP(Byte, "b", "B");
    BUMP(Char, "c", "C");
    BUMP(Short, "s", "S");
    BUMP(Int, "i", "I");
    BUMP(Long, "j", "J");
    BUMP(Float, "f", "F");
    BUMP(Double, "d", "D");
    jfieldID field = JNI(GetFieldID, class, "o", "Ljava/lang/Object;");
    JNI(SetStaticObjectField, class, JNI(GetStaticFieldID, class, "staticObject", "Ljava/lang/Object;"),
        JNI(GetObjectField, self, field));
    JNI(SetObjectField, self, field, value);
    JNI(SetStaticLongField, class, JNI(GetStaticFieldID, class, "staticLong", "J"), -(1L << 50));
}

NATIVE(jstring, constants, jclass class)
{
    jint most = JNI(GetStaticIntField, class, JNI(GetStaticFieldID, class, "MOST", "I"));
    jfieldID unit = JNI(GetStaticFieldID, class, "UNIT", "Ljava/lang/String;");
    return text(env, "%d %c", most, initial(env, JNI(GetStaticObjectField, class, unit)));
}

NATIVE(jstring, dispatch, jobject derived, jclass base, jclass named)
{
    static const char TYPE[] = "()Ljava/lang/String;";
    jmethodID who = JNI(GetMethodID, base, "who", TYPE);
    jclass class = JNI(GetObjectClass, derived);
    return text(env, "%c %c %c %c %d %d %d %d", initial(env, JNI(CallObjectMethod, derived, who)),
                initial(env, JNI(CallNonvirtualObjectMethod, derived, base, who)),
                initial(env, JNI(CallObjectMethod, derived, JNI(GetMethodID, named, "name", TYPE))),
                initial(env, JNI(CallObjectMethod, derived, JNI(GetMethodID, class, "name", TYPE))),
                JNI(IsAssignableFrom, class, named), JNI(IsAssignableFrom, base, class),
                JNI(IsSameObject, JNI(GetSuperclass, class), base), JNI(GetSuperclass, named) == NULL);
}

/* These leave garbage above the result's bits. */
NATIVE(jint, toByte, jint value)
{
    return value;
}
NATIVE(jint, toChar, jint value)
{
    return value;
}
NATIVE(jint, toBoolean, jint value)
{
    return value;
}
NATIVE(jfloat, half, jfloat value)
{
    return value / 2;
}

NATIVE(jstring, onStack, jint a, jobject b, jlong c, jbyte d, jint e, jobject f, jfloat g, jint h, jint i,
       jint j, jobject k)
{
    collect(env);
    return text(env, "%d %c %ld %d %d %c %g %d %d %d %c", a, initial(env, b), c, d, e, initial(env, f), g, h,
                i, j, initial(env, k));
}

NATIVE(jstring, wide, jdouble a, jfloat b, jdouble c, jdouble d, jdouble e, jdouble f, jdouble g, jdouble h,
       jfloat i, jdouble j, jobject k, jbyte l, jlong m)
{
    collect(env);
    return text(env, "%g %g %g %g %g %g %g %g %g %g %c %d %ld", a, b, c, d, e, f, g, h, i, j, initial(env, k),
                l, m);
}

NATIVE(jint, overloaded__I, jint value)
{
    return value;
}
NATIVE(jint, overloaded___3Ljava_lang_String_2, jarray values)
{
    return JNI(GetArrayLength, values);
}
NATIVE(jint, un_1usual_00024_000e9)
{
    return 3;
}
NATIVE(jint, swapped)
{
    return 1;
}

static jint replacement(JNIEnv *env, jclass self)
{
    return 2;
}

NATIVE(void, register, jboolean add)
{
    if (add)
        JNI(RegisterNatives, self, &(JNINativeMethod){"swapped", "()I", replacement}, 1);
    else
        JNI(UnregisterNatives, self);
}

NATIVE(jboolean, holdsOwnLock)
{
    jclass class = JNI(FindClass, "java/lang/Thread");
    return JNI(CallStaticBooleanMethod, class,
               JNI(GetStaticMethodID, class, "holdsLock", "(Ljava/lang/Object;)Z"), self);
}

NATIVE(void, throwsWithLock)
{
    JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), NULL);
}
NATIVE(jboolean, monitor, jobject object, jboolean enter)
{
    return (enter ? JNI(MonitorEnter, object) : JNI(MonitorExit, object)) == JNI_OK;
}

NATIVE(jstring, strings, jstring string)
{
    jsize length = JNI(GetStringLength, string);
    const jchar *chars = JNI(GetStringChars, string, NULL);
    const char *utf = JNI(GetStringUTFChars, JNI(NewString, chars, length), NULL);
    const jchar *critical = JNI(GetStringCritical, string, NULL);
    int differs = memcmp(chars, critical, length * sizeof *chars);
    JNI(ReleaseStringCritical, string, critical);
    char region[20];
    memset(region, 'x', sizeof region);
    JNI(GetStringUTFRegion, string, 2, 3, region);
    jstring result = text(env, "%d %d %zu %zu %d %d", length, JNI(GetStringUTFLength, string), strlen(utf),
                          strlen(region), differs, JNI(GetStringLength, JNI(NewStringUTF, utf)));
    JNI(ReleaseStringChars, string, chars);
    JNI(ReleaseStringUTFChars, string, utf);
    return result;
}

NATIVE(jintArray, arrays, jintArray values)
{
    jint *elements = JNI(GetIntArrayElements, values, NULL);
    elements[0] = 10;
    JNI(ReleaseIntArrayElements, values, elements, JNI_COMMIT);
    elements[1] = 20;
    JNI(ReleaseIntArrayElements, values, elements, JNI_ABORT);
    elements = JNI(GetPrimitiveArrayCritical, values, NULL);
    elements[2] = 30;
    JNI(ReleasePrimitiveArrayCritical, values, elements, 0);
    jint region[2];
    JNI(GetIntArrayRegion, values, 2, 2, region);
    JNI(GetIntArrayRegion, values, 4, 0, NULL);
    jintArray result = JNI(NewIntArray, 3);
    JNI(SetIntArrayRegion, result, 1, 2, region);
    return result;
}

/* Runs out of heap if a deleted or popped reference still holds its array. */
NATIVE(jint, churn, jint count)
{
    jobject previous = NULL;
    for (int i = 0; i < count; i++) {
        JNI(PushLocalFrame, 2);
        JNI(NewByteArray, 1000);
        jobject next = JNI(PopLocalFrame, JNI(NewByteArray, 1000));
        JNI(DeleteLocalRef, previous);
        previous = next;
    }
    JNI(PushLocalFrame, 1);
    return JNI(GetArrayLength, previous);
}

NATIVE(jstring, references)
{
    jobject local = JNI(NewIntArray, 1);
    jobject global = JNI(NewGlobalRef, local);
    jweak weak = JNI(NewWeakGlobalRef, local);
    int kinds =
        JNI(GetObjectRefType, local) * 100 + JNI(GetObjectRefType, global) * 10 + JNI(GetObjectRefType, weak);
    JNI(DeleteLocalRef, local);
    collect(env);
    int kept = JNI(IsSameObject, weak, global);
    JNI(DeleteGlobalRef, global);
    collect(env);
    jstring result = text(env, "%d %d %d %d %d", kinds, kept, JNI(IsSameObject, weak, NULL),
                          JNI(NewLocalRef, weak) == NULL, JNI(EnsureLocalCapacity, -1));
    JNI(DeleteWeakGlobalRef, weak);
    return result;
}

NATIVE(jobject, buffer)
{
    static char bytes[8] = {1, 2};
    return JNI(NewDirectByteBuffer, bytes, sizeof bytes);
}

NATIVE(jlong, capacity, jobject buffer)
{
    return JNI(GetDirectBufferCapacity, buffer);
}

NATIVE(jobject, roundTrip, jobject member, jboolean is_field)
{
    return is_field ? JNI(ToReflectedField, self, JNI(FromReflectedField, member), JNI_TRUE)
                    : JNI(ToReflectedMethod, self, JNI(FromReflectedMethod, member), JNI_FALSE);
}

NATIVE(jobject, fail, jint how, jclass abstract)
{
    jint scratch[4];
    switch (how) {
    case 0: return JNI(FindClass, "no/Such");
    case 1: return JNI(FindClass, "java.lang.String");
    case 2: return JNI(FindClass, "[Ljava/lang/String;");
    case 3: JNI(GetMethodID, self, "nothingOfTheKind", "()V"); break;
    case 4: JNI(GetStaticMethodID, self, "toString", "()Ljava/lang/String;"); break;
    case 5: JNI(GetFieldID, self, "nothingOfTheKind", "I"); break;
    case 6: JNI(GetStaticFieldID, self, "i", "I"); break;
    case 7: return JNI(AllocObject, abstract);
    case 8: return JNI(NewIntArray, -1);
    case 9: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 1, 2, scratch); break;
    case 10: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 1, -1, scratch); break;
    case 11: JNI(GetStringRegion, text(env, "ab"), 1, 2, (jchar *)scratch); break;
    case 12: return JNI(GetObjectArrayElement, JNI(NewObjectArray, 1, self, NULL), 1);
    case 13:
        JNI(SetObjectArrayElement, JNI(NewObjectArray, 1, JNI(FindClass, "[LFunctions;"), NULL), 0, self);
        break;
    case 14: JNI(MonitorExit, self); break;
    case 15: JNI(RegisterNatives, self, &(JNINativeMethod){"collect", "()V", replacement}, 1); break;
    case 16: JNI(RegisterNatives, self, &(JNINativeMethod){"nothingOfTheKind", "()V", replacement}, 1); break;
    case 17: return JNI(DefineClass, "Bad", NULL, (const jbyte *)"12345678", 8);
    case 18: return JNI(CallObjectMethod, NULL, JNI(GetMethodID, self, "toString", "()Ljava/lang/String;"));
    case 19: return JNI(GetModule, NULL);
    case 20: {
        JNI(NewIntArray, -2);
        jthrowable thrown = JNI(ExceptionOccurred);
        JNI(ExceptionClear);
        collect(env);
        JNI(Throw, thrown);
        JNI(DeleteLocalRef, thrown);
        break;
    }
    default: JNI(RegisterNatives, self, &(JNINativeMethod){"collect", "(I)V", replacement}, 1); break;
    }
    return NULL;
}
