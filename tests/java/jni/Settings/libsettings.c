#include "settings.h"

#include <asm/prctl.h>
#include <jni.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xmmintrin.h>

void set_settings(unsigned mode, uintptr_t gs)
{
    _mm_setcsr(mode);
    syscall(SYS_arch_prctl, ARCH_SET_GS, gs);
}

int has_settings(unsigned mode, uintptr_t gs)
{
    uintptr_t found = 1;
    syscall(SYS_arch_prctl, ARCH_GET_GS, &found);
    return (_mm_getcsr() & ~0x3fU) == mode && found == gs;
}

/* As a library built with -ffast-math does. */
JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved)
{
    _mm_setcsr(FLUSHING);
    return JNI_VERSION_10;
}

JNIEXPORT void Java_Settings_set(JNIEnv *env, jclass class, jint mode, jlong gs)
{
    set_settings(mode, gs);
}

JNIEXPORT jboolean Java_Settings_has(JNIEnv *env, jclass class, jint mode, jlong gs)
{
    return has_settings(mode, gs);
}

JNIEXPORT jboolean Java_Settings_keepsAcrossCall(JNIEnv *env, jclass class, jint mode, jlong gs)
{
    set_settings(mode, gs);
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "work", "()V"));
    return has_settings(mode, gs);
}
