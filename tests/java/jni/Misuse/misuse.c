#include <jni.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

JNIEXPORT void Java_Misuse_misuse(JNIEnv *env, jobject self, jint how, jintArray array)
{
    jclass class = JNI(GetObjectClass, self);
    jfieldID count = JNI(GetFieldID, class, "count", "I");
    jmethodID nothing = JNI(GetMethodID, class, "nothing", "()V");
    jint *elements = JNI(GetIntArrayElements, array, NULL);
    switch (how) {
    case 0:
        JNI(CallVoidMethod, self, nothing);
        JNI(ExceptionCheck);
        JNI(GetIntField, self, count);
        break;
    case 1:
        JNI(CallVoidMethod, self, nothing);
        JNI(GetIntField, self, count);
        break;
    case 2:
        JNI(NewIntArray, -1);
        JNI(GetIntField, self, count);
        JNI(ExceptionClear);
        break;
    case 3: JNI(GetLongField, self, count); break;
    case 4: JNI(CallVoidMethod, array, nothing); break;
    case 5: JNI(GetStringLength, self); break;
    case 6: JNI(GetByteArrayElements, array, NULL); break;
    case 7: JNI(DeleteGlobalRef, class); break;
    case 8: JNI(GetSuperclass, self); break;
    case 9:
        JNI(DeleteLocalRef, class);
        JNI(GetSuperclass, class);
        break;
    default: elements[2] = 1; break;
    }
    JNI(ReleaseIntArrayElements, array, elements, 0);
}
